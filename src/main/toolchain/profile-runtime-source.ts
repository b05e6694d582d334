/** Functions that `LINUX_RUNTIME_SOURCE` intercepts with the linker's `--wrap`. */
export const WRAPPED_FUNCTIONS: readonly string[] =
  `_exit _Exit execl execle execlp execv execve execvp fexecve sigaction signal __sysv_signal raise
   __llvm_profile_instrument_target __llvm_profile_instrument_memop`.split(/\s+/);

/** For platforms without ELF notes and `--wrap`: compiler-rt writes the profile at exit. */
export const PORTABLE_RUNTIME_SOURCE = String.raw`
void __llvm_profile_set_filename(const char *pattern);
void __llvm_profile_reset_counters(void);
int pthread_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void));

__attribute__((constructor)) static void initialize(void) {
  __llvm_profile_set_filename(PROFILE_DIRECTORY "/%p-%m.profraw");
#ifndef _WIN32
  pthread_atfork(0, 0, __llvm_profile_reset_counters);
#endif
}
`;

/**
 * Replaces compiler-rt's file handling, which is not async-signal-safe, and whose `%m` merging loses the call targets
 * of a position-independent executable: it adds up addresses from processes with different load addresses.
 */
export const LINUX_RUNTIME_SOURCE = String.raw`
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#pragma GCC visibility push(hidden)

/* compiler-rt's types, as in LLVM 19 to 22. */
typedef struct { const char *data; size_t element_size, element_count; int use_zero_padding; } IoVector;
typedef struct Writer { uint32_t (*write)(struct Writer *, IoVector *, uint32_t); void *context; } Writer;
typedef struct ValueNode { uint64_t value, count; struct ValueNode *next; } ValueNode;
typedef struct { uint64_t name, hash; void *counters, *bitmap, *function; ValueNode **value_sites; } FunctionData;
int lprofWriteData(Writer *writer, void *value_reader, int skip_names);
void *lprofGetVPDataReader(void);
uint64_t InstrProfGetRangeRepValue(uint64_t size);
void __llvm_profile_reset_counters(void);
void __llvm_profile_recursive_mkdir(char *path);

/* Defining this symbol keeps compiler-rt's initializer, which reads LLVM_PROFILE_FILE, out of the link. */
int __llvm_profile_runtime;

/* Writing. Each write goes to a new file and resets the counters, so the files add up to the exact counts. */

static pid_t owner_pid;
static char is_writing;

static uint32_t write_vectors(Writer *writer, IoVector *vectors, uint32_t vector_count) {
  int descriptor = *(int *)writer->context;
  for (IoVector *vector = vectors; vector < vectors + vector_count; vector++) {
    size_t size = vector->element_size * vector->element_count;
    for (size_t offset = 0; offset < size;) {
      ssize_t written = vector->data ? write(descriptor, vector->data + offset, size - offset) : write(descriptor, "", 1);
      if (written <= 0) return 1;
      offset += written;
    }
  }
  return 0;
}

static char *append_hex(char *end, uint64_t value) {
  for (int shift = 60; shift >= 0; shift -= 4) *end++ = "0123456789abcdef"[value >> shift & 15];
  return end;
}

static int write_profile_file(void) {
  char path[sizeof PROFILE_DIRECTORY + 64] = PROFILE_DIRECTORY "/", partial_path[sizeof path];
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  char *end = append_hex(path + sizeof PROFILE_DIRECTORY, now.tv_sec * 1000000000ull + now.tv_nsec);
  end = append_hex(append_hex(end, owner_pid), (uintptr_t)&owner_pid);
  memcpy(partial_path, path, sizeof path);
  strcpy(end, ".profraw");
  __llvm_profile_recursive_mkdir(partial_path);
  int descriptor = open(partial_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return -1;
  Writer writer = {write_vectors, &descriptor};
  int status = lprofWriteData(&writer, lprofGetVPDataReader(), 0);
  return close(descriptor) || status || rename(partial_path, path);
}

static void write_profile(void) {
  /* After vfork, the counters are still the parent's. */
  if (getpid() != owner_pid) return;
  int saved_errno = errno;
  sigset_t all_signals, saved_signals;
  sigfillset(&all_signals);
  pthread_sigmask(SIG_SETMASK, &all_signals, &saved_signals);
  while (__atomic_test_and_set(&is_writing, __ATOMIC_ACQUIRE)) sched_yield();
  static const char message[] = "hotbench: cannot write a raw profile in " PROFILE_DIRECTORY "\n";
  if (write_profile_file()) (void)!write(STDERR_FILENO, message, sizeof message - 1);
  __llvm_profile_reset_counters();
  __atomic_clear(&is_writing, __ATOMIC_RELEASE);
  pthread_sigmask(SIG_SETMASK, &saved_signals, 0);
  errno = saved_errno;
}

/* Each executable and library has its own copy of this file. The copies find each other by an ELF note. */

typedef struct { void (*write_profile)(void); sighandler_t handler; } Runtime;
typedef int (*Visitor)(const Runtime *runtime, sighandler_t handler);
typedef struct { Visitor visit; sighandler_t handler; } Visit;
static void handle_termination(int number);
__attribute__((used)) const Runtime __hotbench_runtime = {write_profile, handle_termination};
__asm__(".pushsection .note.hotbench, \"a\", %note\n.balign 4\n.long 8, 4, 1\n.ascii \"Hotbench\"\n"
        ".long __hotbench_runtime - .\n.popsection");

static int visit_object(struct dl_phdr_info *object, size_t size, void *context) {
  const Visit *visit = context;
  for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
    if (segment->p_type != PT_NOTE) continue;
    const char *name = memmem((char *)(object->dlpi_addr + segment->p_vaddr), segment->p_memsz, "Hotbench", 8);
    if (name) return visit->visit((const Runtime *)(name + 8 + *(const int32_t *)(name + 8)), visit->handler);
  }
  return 0;
}

static int call_write_profile(const Runtime *runtime, sighandler_t handler) { return runtime->write_profile(), 0; }
static int has_handler(const Runtime *runtime, sighandler_t handler) { return runtime->handler == handler; }

static void write_all_profiles(void) {
  if (getpid() == owner_pid) dl_iterate_phdr(visit_object, &(Visit){call_write_profile});
}

/* Signals. handle_termination stands in for SIG_DFL, and the program still sees SIG_DFL. */

#define WRAP(type, name, parameters) \
  __attribute__((visibility("default"))) type __real_##name parameters; \
  __attribute__((weak)) type __wrap_##name parameters

static int is_termination_signal(int number) { return number == SIGINT || number == SIGTERM || number == SIGHUP; }

static sighandler_t to_installed_handler(int number, sighandler_t handler) {
  return handler == SIG_DFL && is_termination_signal(number) ? handle_termination : handler;
}

static sighandler_t to_visible_handler(int number, sighandler_t handler) {
  return is_termination_signal(number) && dl_iterate_phdr(visit_object, &(Visit){has_handler, handler}) ? SIG_DFL : handler;
}

WRAP(int, sigaction, (int number, const struct sigaction *action, struct sigaction *previous)) {
  struct sigaction installed;
  if (action) installed = *action, installed.sa_handler = to_installed_handler(number, action->sa_handler);
  int status = __real_sigaction(number, action ? &installed : 0, previous);
  if (previous && status == 0) previous->sa_handler = to_visible_handler(number, previous->sa_handler);
  return status;
}

#define WRAP_SIGNAL(name) WRAP(sighandler_t, name, (int number, sighandler_t handler)) { \
  return to_visible_handler(number, __real_##name(number, to_installed_handler(number, handler))); \
}
WRAP_SIGNAL(signal)
#ifdef __GLIBC__
WRAP_SIGNAL(__sysv_signal)
#endif

static void replace_handler(int number, sighandler_t expected, sighandler_t replacement) {
  struct sigaction action;
  if (is_termination_signal(number) && __real_sigaction(number, 0, &action) == 0 && action.sa_handler == expected)
    __real_sigaction(number, &(struct sigaction){.sa_handler = replacement}, 0);
}

/* With SA_RESETHAND, the kernel has restored SIG_DFL before the program's handler raises the signal again. */
WRAP(int, raise, (int number)) {
  replace_handler(number, SIG_DFL, handle_termination);
  return __real_raise(number);
}

static void handle_termination(int number) {
  write_all_profiles();
  __real_sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, 0);
  __real_raise(number);
}

/* Exits that run no destructor. */

WRAP(void, _exit, (int status)) { write_all_profiles(), __real__exit(status); }
WRAP(void, _Exit, (int status)) { write_all_profiles(), __real__Exit(status); }
typedef char *const *Strings;
WRAP(int, execv, (const char *path, Strings argv)) { return write_all_profiles(), __real_execv(path, argv); }
WRAP(int, execvp, (const char *file, Strings argv)) { return write_all_profiles(), __real_execvp(file, argv); }
WRAP(int, execve, (const char *path, Strings argv, Strings envp)) {
  return write_all_profiles(), __real_execve(path, argv, envp);
}
WRAP(int, fexecve, (int descriptor, Strings argv, Strings envp)) {
  return write_all_profiles(), __real_fexecve(descriptor, argv, envp);
}

#define WRAP_EXEC_LIST(name, call) WRAP(int, name, (const char *path, char *first, ...)) { \
  va_list list; \
  size_t count = 1; \
  va_start(list, first); \
  for (char *argument = first; argument; argument = va_arg(list, char *)) count++; \
  va_end(list); \
  char *argv[count]; \
  argv[0] = first; \
  va_start(list, first); \
  for (size_t index = 1; index < count; index++) argv[index] = va_arg(list, char *); \
  int status = call; \
  va_end(list); \
  return status; \
}
WRAP_EXEC_LIST(execl, __wrap_execv(path, argv))
WRAP_EXEC_LIST(execlp, __wrap_execvp(path, argv))
WRAP_EXEC_LIST(execle, __wrap_execve(path, argv, va_arg(list, Strings)))

/* Value profiles. compiler-rt's counts are not atomic, and it keeps 24 values for a site, from a small pool. */

enum { MAX_SITE_VALUE_COUNT = 255, POOL_NODE_COUNT = 1 << 19 };
static ValueNode node_pool[POOL_NODE_COUNT];
static size_t used_node_count;

WRAP(void, __llvm_profile_instrument_target, (uint64_t value, FunctionData *function, uint32_t site)) {
  ValueNode **link = function->value_sites ? &function->value_sites[site] : 0;
  for (int length = 0; link && length < MAX_SITE_VALUE_COUNT; length++) {
    ValueNode *node = __atomic_load_n(link, __ATOMIC_ACQUIRE);
    if (!node) {
      size_t index = __atomic_fetch_add(&used_node_count, 1, __ATOMIC_RELAXED);
      if (index >= POOL_NODE_COUNT) break;
      node_pool[index].value = value;
      if (__atomic_compare_exchange_n(link, &node, &node_pool[index], 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        node = &node_pool[index];
    }
    if (node->value == value) return (void)__atomic_fetch_add(&node->count, 1, __ATOMIC_RELAXED);
    link = &node->next;
  }
  __real___llvm_profile_instrument_target(value, function, site);
}

WRAP(void, __llvm_profile_instrument_memop, (uint64_t size, FunctionData *function, uint32_t site)) {
  __wrap___llvm_profile_instrument_target(InstrProfGetRangeRepValue(size), function, site);
}

/* The parent reports the counts from before the fork. */
static void reset_in_child(void) {
  owner_pid = getpid();
  is_writing = 0;
  __llvm_profile_reset_counters();
}

__attribute__((constructor(101))) static void initialize(void) {
  owner_pid = getpid();
  pthread_atfork(0, 0, reset_in_child);
  at_quick_exit(write_profile);
  for (int number = 1; number <= SIGTERM; number++) replace_handler(number, SIG_DFL, handle_termination);
}

/* Runs where compiler-rt's initializer would, so that the same static destructors are counted. */
__attribute__((constructor)) static void register_exit_handler(void) { atexit(write_profile); }

/* dlclose is about to unmap the signal handler. */
__attribute__((destructor)) static void finalize(void) {
  for (int number = 1; number <= SIGTERM; number++) replace_handler(number, handle_termination, SIG_DFL);
}
`;
