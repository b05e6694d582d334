/**
 * glibc cannot be told to use huge pages from inside a program, so this wraps the next allocator in the search order
 * and advises the kernel of each extension of the heap. The thresholds are the largest that glibc itself chooses.
 */
const HUGE_PAGES_SOURCE = String.raw`
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#define LOAD(variable) __atomic_load_n(&variable, __ATOMIC_RELAXED)
#define HUGE_PAGE_BYTES (2 << 20)

extern void *__curbrk;
static void *advised_break;
static void *(*next_malloc)(size_t), *(*next_calloc)(size_t, size_t), *(*next_realloc)(void *, size_t);

/* Runs at startup or in an earlier allocation, and so before any thread. An old dlsym calls calloc, and accepts its failure. */
__attribute__((cold, noinline)) static int initialize(void) {
  static volatile int is_started;
  if (is_started) return 0;
  is_started = 1;
  next_calloc = dlsym(RTLD_NEXT, "calloc");
  next_realloc = dlsym(RTLD_NEXT, "realloc");
  next_malloc = dlsym(RTLD_NEXT, "malloc");
  mallopt(M_TOP_PAD, 8 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  advised_break = sbrk(0);
  return 1;
}

/* If a version script hides these functions, libraries do not call them, and two threads may be the first to. */
__attribute__((used, section(".preinit_array"))) static int (*const initializer)(void) = initialize;

static void advise_range(uintptr_t start, uintptr_t end) {
  start &= -(uintptr_t)getpagesize();
  if (start < end) madvise((void *)start, end - start, MADV_HUGEPAGE);
}

__attribute__((cold, noinline)) static void *advise(void *block, size_t size) {
  int saved_errno = errno;
  void *current_break = LOAD(__curbrk);
  advise_range((uintptr_t)__atomic_exchange_n(&advised_break, current_break, __ATOMIC_RELAXED), (uintptr_t)current_break);
  /* A whole mapping is advised, because mremap rejects one that is split. */
  if (block > current_break && size >= HUGE_PAGE_BYTES)
    advise_range((uintptr_t)block, (uintptr_t)block + malloc_usable_size(block));
  errno = saved_errno;
  return block;
}

static inline void *track(void *block, size_t size) {
  return size >= HUGE_PAGE_BYTES || LOAD(__curbrk) != LOAD(advised_break) ? advise(block, size) : block;
}

void *malloc(size_t size) { return next_malloc || initialize() ? track(next_malloc(size), size) : 0; }
void *calloc(size_t count, size_t size) {
  return next_calloc || initialize() ? track(next_calloc(count, size), count * size) : 0;
}
void *realloc(void *block, size_t size) {
  return next_realloc || initialize() ? track(next_realloc(block, size), size) : 0;
}
`;

/**
 * The pre-initialization array runs before mimalloc's constructor, which reads the option. mimalloc's `operator new`
 * aborts when it fails, so these retry in the C++ runtime, which calls the new-handler and throws `std::bad_alloc`.
 */
const MIMALLOC_SOURCE = String.raw`
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mimalloc.h>

static void enable_huge_pages(void) { mi_option_set_default(mi_option_large_os_pages, 1); }
__attribute__((used, section(".preinit_array"))) static void (*const initializer)(void) = enable_huge_pages;

static void *cxx_runtime;

static void open_cxx_runtime(void) {
  cxx_runtime = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD) ?: dlopen("libc++abi.so.1", RTLD_LAZY | RTLD_NOLOAD);
}

/* dlopen allocates, so only a runtime that a plugin loads is opened after a failure. */
extern void __cxa_throw(void) __attribute__((weak));
__attribute__((constructor)) static void open_linked_cxx_runtime(void) {
  if (__cxa_throw) open_cxx_runtime();
}

__attribute__((cold, noinline)) static void *retry_new(const char *name, size_t size, size_t second, size_t third) {
  if (!cxx_runtime) open_cxx_runtime();
  void *(*allocate)(size_t, size_t, size_t) = dlsym(cxx_runtime ? cxx_runtime : RTLD_NEXT, name);
  return allocate(size, second, third);
}

#define DEFINE_NEW(name, parameters, allocation, ...) \
  __attribute__((weak)) void *name parameters { return allocation ?: retry_new(#name, size, __VA_ARGS__); }
#define DEFINE_ALL_NEW(prefix) \
  DEFINE_NEW(prefix, (size_t size), mi_malloc(size), 0, 0) \
  DEFINE_NEW(prefix##RKSt9nothrow_t, (size_t size, size_t tag), mi_malloc(size), tag, 0) \
  DEFINE_NEW(prefix##St11align_val_t, (size_t size, size_t align), mi_malloc_aligned(size, align), align, 0) \
  DEFINE_NEW(prefix##St11align_val_tRKSt9nothrow_t, (size_t size, size_t align, size_t tag), \
             mi_malloc_aligned(size, align), align, tag)
DEFINE_ALL_NEW(_Znwm)
DEFINE_ALL_NEW(_Znam)
`;

/** The C source and libraries that each heap option adds to an executable. */
export const HEAP_RUNTIMES = {
  'huge-pages': { source: HUGE_PAGES_SOURCE, linkFlags: ['-ldl'] },
  mimalloc: { source: MIMALLOC_SOURCE, linkFlags: ['-Wl,--push-state,-Bdynamic,-lmimalloc,--pop-state', '-ldl'] },
};
