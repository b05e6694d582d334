const toWordSet = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** The keywords that may appear between an opcode and its first type. */
export const FLAGS = toWordSet(`
  nuw nsw exact disjoint nneg samesign inbounds nusw volatile atomic weak inalloca swifterror
  fast nnan ninf nsz arcp contract afn reassoc`);

export const ORDERINGS = toWordSet('syncscope unordered monotonic acquire release acq_rel seq_cst');

export const LINKAGE_WORDS = toWordSet(`
  private internal available_externally linkonce weak common appending extern_weak linkonce_odr weak_odr external
  dso_local dso_preemptable default hidden protected dllimport dllexport`);

/** Single-keyword constants. Any other keyword starts a constant expression. */
export const CONSTANT_WORDS = toWordSet('true false null undef poison zeroinitializer none');

export function isConvention(word: string): boolean {
  return /cc$|^cc\d|^(amdgpu|ptx|spir|aarch64|intel_ocl|cheriot)_/.test(word);
}
