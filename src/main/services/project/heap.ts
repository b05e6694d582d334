import path from 'node:path';
import type { BuildOption } from '../../../shared/build-options.ts';
import { InputError } from '../../core/errors.ts';
import { HEAP_RUNTIMES } from '../../toolchain/heap-runtime.ts';
import { isSharedLibrary, type Artifact } from './artifacts.ts';
import { compileSupportObject } from './compile-units.ts';
import type { Project } from './project.ts';
import { listLinkWords } from './records.ts';
import type { RelinkRequest } from './relink.ts';
import { listSymbols } from './symbols.ts';

/** In the output of llvm-nm: an allocator function that the program defines or wraps, or one that only glibc has. */
const CUSTOM_HEAP_SYMBOL =
  /(?<= [TW] )(?:malloc|free|_Zn[wa][mj]|_ZdlPv[mj]?)$|(?<= )(?:__wrap_malloc|__libc_malloc|__malloc_hook|mallinfo2?|mallopt|mcheck|mtrace|s?brk|mallocx|(?:tc|mi|je)_malloc)(?=@|$)/m;
/** In the dynamic symbols: an import without glibc's version, which another library defines. */
const FOREIGN_MALLOC_IMPORT = /(?<= U )(?:malloc|free)(?!@GLIBC_)(?=@|$)/m;
const ALLOCATOR_LIBRARY = /(?:tc|je|mi|tbb|sn)malloc|^--?static(?:-pie|-libstdc\+\+)?$/;

/** Returns what the heap option `option` adds to the link of an executable. Its libraries precede the C library. */
export async function getHeapLinkInputs(
  project: Project,
  artifact: Artifact,
  option: BuildOption,
): Promise<Pick<RelinkRequest, 'leadingObjects' | 'leadingFlags'>> {
  await assertDefaultHeap(project, artifact, option);
  const { source, linkFlags } = HEAP_RUNTIMES[option as keyof typeof HEAP_RUNTIMES];
  const object = await compileSupportObject(project, artifact, source, `the support code of ${option}`).catch(
    (error: unknown) => {
      if (!(error instanceof InputError) || option !== 'mimalloc') throw error;
      throw new InputError({ cause: 'mimalloc is not installed', hint: "Install it: Debian's is libmimalloc-dev." });
    },
  );
  return { leadingObjects: [object], leadingFlags: linkFlags };
}

async function assertDefaultHeap(project: Project, executable: Artifact, option: BuildOption): Promise<void> {
  // The executable may load any shared library of the project, even one that has no IR or was not trained.
  const libraries = [...new Set(Object.values(project.state.links))]
    .map((link) => ({ name: path.basename(link.outputPath), link }))
    .filter(isSharedLibrary);
  for (const binary of [executable, ...libraries]) {
    const conflict = await findHeapConflict(project, binary);
    if (conflict === undefined) continue;
    throw new InputError({
      cause: `${binary.name} controls its own heap, through ${conflict}`,
      hint: `Build it without the option ${option}.`,
    });
  }
}

/** Returns a link argument or symbol which shows that a binary does not simply use glibc's shared allocator. */
async function findHeapConflict(
  project: Project,
  { name, link }: Pick<Artifact, 'name' | 'link'>,
): Promise<string | undefined> {
  const [symbols, dynamicSymbols] = await Promise.all(
    ['--extern-only', '--dynamic'].map((flag) => listSymbols(project, name, link.output, [flag])),
  );
  return (
    listLinkWords(link).find((word) => ALLOCATOR_LIBRARY.test(word)) ??
    CUSTOM_HEAP_SYMBOL.exec(`${symbols}\n${dynamicSymbols}`)?.[0] ??
    FOREIGN_MALLOC_IMPORT.exec(dynamicSymbols)?.[0]
  );
}
