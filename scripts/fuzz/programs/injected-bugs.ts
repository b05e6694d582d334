export interface InjectedBug {
  /** Relative to src/main/formats/llvm. */
  file: string;
  original: string;
  replacement: string;
}

/** Each bug produces IR that passes LLVM's verifier, so only executing the program detects it. */
export const INJECTED_BUGS: Record<string, InjectedBug> = {
  'chr hoists a load over a store to its address': {
    file: 'passes/chr/hoister.ts',
    original: 'mayClobber(this.#module, write, original)',
    replacement: "write.op !== 'store' && mayClobber(this.#module, write, original)",
  },
  'chr does not freeze the conditions that it merges': {
    file: 'passes/chr/merged-test.ts',
    original: 'isWellDefined(value) ? value',
    replacement: 'true ? value',
  },
  'chain reorders tests whose ranges overlap': {
    file: 'passes/chain/chained-compare.ts',
    original: 'return getDistance(first, second) >= first.size',
    replacement: 'return true || getDistance(first, second) >= first.size',
  },
  'chr hoists a load over a call that unmaps its page': {
    file: 'analysis/dereferenceable.ts',
    original: 'dominatingAccesses.filter(({ isStillAllocated }) => isStillAllocated)',
    replacement: 'dominatingAccesses.some(({ isStillAllocated }) => isStillAllocated) ? dominatingAccesses : []',
  },
  'chr assumes that the page at the start of an object is mapped': {
    file: 'analysis/dereferenceable.ts',
    original: ' && isOnAccessedPages(access, liveAccesses)',
    replacement: '',
  },
  'chr merges comparisons with aliased symbols': {
    file: 'analysis/address-compares.ts',
    original: 'if (areAllDistinct)',
    replacement: 'if (true)',
  },
  'chain reorders comparisons with aliased symbols': {
    file: 'passes/chain/chained-compare.ts',
    original: 'haveDistinctAddresses(module, a.constant, b.constant)',
    replacement: 'true',
  },
  'chain takes the address of a lazily bound function': {
    file: 'ir/declarations.ts',
    original: "text.replaceAll(`${symbol}(`, '(')",
    replacement: 'text',
  },
  'specialize binds functions early by default': {
    file: 'passes/specialize/options.ts',
    original: 'binding: {\n    default: false',
    replacement: 'binding: {\n    default: true',
  },
  'specialize scans past the end of an object by default': {
    file: 'passes/specialize/options.ts',
    original: 'scans: {\n    default: false',
    replacement: 'scans: {\n    default: true',
  },
  'specialize scans into a guard page': {
    file: 'passes/specialize/byte-loop-widening.ts',
    original: 'and i1 %a.inside, %b.inside',
    replacement: 'or i1 %a.inside, true',
  },
  'specialize changes the magnitude of the result of strcmp': {
    file: 'passes/specialize/libcalls/first-byte-compare.ts',
    original: '!isOnlySignUsed(instruction)',
    replacement: 'false',
  },
  'specialize ignores the sign of a divisor': {
    file: 'passes/specialize/invariant-division.ts',
    original: "emitter.emitBinary('xor', dividend.sign, divisor.sign)",
    replacement: 'dividend.sign',
  },
  'the extractor returns two values in one field': {
    file: 'transform/extract/results.ts',
    original: '${countsByType.get(type)} ${type.text}',
    replacement: '${type.text}',
  },
};
