import type { TimeCategory } from '../../../shared/time.ts';
import { getBaseName, NONE, type SampleProfile } from './profile.ts';

const KERNEL_LIBRARY = /^\[(?!vdso|vsyscall|unknown|heap|stack|anon|JIT)|(^|\/)vmlinu[xz][^/]*$|\.ko(\.\w+)?$/;
/** The annotation of FlameGraph's collapsed stacks. */
const KERNEL_SUFFIX = '_[k]';
const SHARED_LIBRARY = /\.(so(\.\d+)*|dylib|dll)$/i;
const SYSTEM_PATH = /^\/(usr\/)?(lib(32|64|exec)?|s?bin)\/|^\/System\/|^\/nix\/store\/|^[a-z]:\\windows\\/i;
const JIT_SYMBOL_MAP = /\/perf-\d+\.map$/;
const SYSTEM_LIBRARY = /^(ld|libc|libm|libdl|libpthread|libgcc_s|libstdc\+\+|libc\+\+(abi)?)[.-]/;
const ALLOCATOR_LIBRARY = /^lib(mimalloc|jemalloc|tcmalloc|tbbmalloc|snmalloc|system_malloc)/;
const ALLOCATOR_FUNCTIONS = [
  /^(__GI_)?(__libc_|_int_|_mid_|__)?(malloc|calloc|realloc|reallocarray|c?free|memalign|posix_memalign|aligned_alloc)2?($|[.@(])/,
  /^(malloc_consolidate|unlink_chunk|sysmalloc|systrim|munmap_chunk|mremap_chunk|tcache_(get|put|init)|_int_free_\w+)\b/,
  /^(operator (new|delete)\b|_Z(nw|na|dl|da)[jmP]|__(rust|rdl)_(alloc|dealloc|realloc)|_rjem_|runtime\.mallocgc$)/,
  /^_?(mi|je|tc)_(malloc|calloc|realloc|free|new|heap_|page_|segment_|arena_|tcache_)/,
];
const PAGE_FAULT_HANDLER = /page_fault|handle_mm_fault|do_user_addr_fault|do_mem_abort|do_anonymous_page|^clear_page/;

/** Guesses the binaries of the profiled program: those outside system directories, or else every executable. */
export function guessOwnPaths({ libraries }: SampleProfile): string[] {
  const paths = libraries
    .map(({ path }) => path)
    .filter((path) => !/^(\[|\/\/|$)/.test(path) && !KERNEL_LIBRARY.test(path));
  const isSharedLibrary = (path: string): boolean => SHARED_LIBRARY.test(path);
  const isSystemBinary = (path: string): boolean =>
    SYSTEM_PATH.test(path) || (isSharedLibrary(path) && SYSTEM_LIBRARY.test(getBaseName(path)));
  const userPaths = paths.filter((path) => !isSystemBinary(path));
  const hasUserBinary = userPaths.some((path) => !JIT_SYMBOL_MAP.test(path));
  return hasUserBinary ? userPaths : paths.filter((path) => !isSharedLibrary(path));
}

export function isPageFaultHandler(name: string): boolean {
  return PAGE_FAULT_HANDLER.test(name);
}

/** Categorizes each frame by its library and name alone. */
export function categorizeFrames(profile: SampleProfile, ownPaths: readonly string[]): TimeCategory[] {
  const { frames, strings, libraries } = profile;
  const libraryCategories = libraries.map(({ path }): TimeCategory => {
    if (KERNEL_LIBRARY.test(path)) return 'kernel';
    if (ALLOCATOR_LIBRARY.test(getBaseName(path))) return 'allocator';
    return ownPaths.includes(path) || libraries.length === 1 ? 'own' : 'libraries';
  });
  const nameCategories = strings.map((name): TimeCategory | null => {
    if (name.endsWith(KERNEL_SUFFIX)) return 'kernel';
    if (ALLOCATOR_FUNCTIONS.some((pattern) => pattern.test(name))) return 'allocator';
    return name.endsWith('@plt') ? 'libraries' : null;
  });
  return Array.from(frames.name, (name, frame) => {
    const libraryCategory = libraryCategories[frames.library[frame]];
    return libraryCategory === 'kernel' ? 'kernel' : (nameCategories[name] ?? libraryCategory);
  });
}

/** Categorizes each stack by its innermost frame. Library code that the allocator calls belongs to the allocator. */
export function categorizeStacks({ stacks, frames }: SampleProfile, frameCategories: TimeCategory[]): TimeCategory[] {
  const categories: TimeCategory[] = [];
  stacks.frame.forEach((frame, stack) => {
    const parent = stacks.parent[stack];
    const category = frameCategories[frame];
    const isInherited = category === 'libraries' || (category === 'own' && frames.isInlined[frame] === 1);
    categories.push(isInherited && parent !== NONE && categories[parent] === 'allocator' ? 'allocator' : category);
  });
  return categories;
}
