// runner LIBRARY FUNCTION...
// Runs each function in a child process, and prints "== FUNCTION", its profile counts if any, and its checksums.
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CALL_COUNT = 300, MAX_SITES = 1024, MAX_VALUES = 32, WORD_COUNT = 16, CPU_SECONDS = 3 };
typedef unsigned Program(unsigned x, unsigned y, unsigned flags, unsigned *p);

static unsigned long checksum, random_state = 1, counts[MAX_SITES][MAX_VALUES];
static jmp_buf stop_target;

extern "C" {
unsigned memory[WORD_COUNT];
void observe(unsigned value) { checksum = (checksum ^ value ^ checksum >> 29) * 1099511628211ul + 1; }
void count(unsigned site, unsigned value) { counts[site][value < MAX_VALUES ? value : MAX_VALUES - 1]++; }
void stop(unsigned value) { observe(value), longjmp(stop_target, 1); }
void fail(unsigned value) {
  observe(value);
  if (value & 1) throw 1;
  throw 2.0;
}
void may_throw(unsigned value) { value % 23 == 7 ? fail(value / 23) : observe(value); }
}

// The callees of the statements in deployment.ts.
enum { MAX_SCAN_BYTES = 32 };
static const long page_size = sysconf(_SC_PAGESIZE);

// Maps two pages, and returns the address of the second.
static char *map_page_pair(int second_page_protection) {
  char *pages = (char *)mmap(nullptr, 2 * page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + page_size, page_size, second_page_protection);
  return pages + page_size;
}

static char *const record_boundary = map_page_pair(PROT_READ | PROT_WRITE);
static unsigned *const record = (unsigned *)record_boundary - 1;
static char *const guard_pages[] = {map_page_pair(PROT_NONE), map_page_pair(PROT_NONE)};
static bool is_record_trimmed;

extern "C" {
unsigned *map_record() {
  if (is_record_trimmed) mprotect(record_boundary - page_size, 2 * page_size, PROT_READ | PROT_WRITE);
  is_record_trimmed = false;
  record[0] = record[1] = 1;
  return record;
}

void trim_record(unsigned optional_index, unsigned should_trim) {
  if (!should_trim) return;
  record[1 - optional_index] = 0;
  mprotect(optional_index ? record_boundary : record_boundary - page_size, page_size, PROT_NONE);
  is_record_trimmed = true;
}

void first_alias(unsigned value) { observe(value); }
void second_alias(unsigned value) __attribute__((alias("first_alias")));
void *get_aliased_function() { return (void *)first_alias; }

// Both return `length` bytes that are zero except for the last, which is `side`.
char *get_guarded_bytes(unsigned side, unsigned length) {
  guard_pages[side][-1] = side;
  return guard_pages[side] - length;
}

char *get_heap_bytes(unsigned side, unsigned length) {
  static char *blocks[2][MAX_SCAN_BYTES];
  char *&block = blocks[side][length];
  if (!block) block = (char *)calloc(length, 1), block[length - 1] = side;
  return block;
}

const char *get_string(unsigned index) { return &"abcd"[index % 4]; }

// C specifies only the sign of the result.
int strcmp(const char *a, const char *b) noexcept {
  while (*a && *a == *b) a++, b++;
  return *a == *b ? 0 : (unsigned char)*a < (unsigned char)*b ? -1000 : 1000;
}
}

// The callees of the statements in library-calls.ts.
enum { BUFFER_BYTES = 256, STREAM_BUFFER_BYTES = 128 };
static char *const buffer_ends[] = {map_page_pair(PROT_NONE), map_page_pair(PROT_NONE)};

static ssize_t read_stream(void *, char *bytes, size_t length) {
  for (size_t i = 0; i < length; i++) observe(i), bytes[i] = checksum >> 8;
  return checksum % 16 ? length : 0;
}

static ssize_t write_stream(void *, const char *bytes, size_t length) {
  for (size_t i = 0; i < length; i++) observe(bytes[i]);
  return length;
}

extern "C" {
char *get_buffer(unsigned side, unsigned length) {
  if (side)
    for (int i = 1; i <= BUFFER_BYTES; i++) buffer_ends[side][-i] = i * 37;
  return buffer_ends[side] - length;
}

// Returns up to 21 characters, most of them digits, that end at an unmapped page.
char *get_number_text(unsigned value) {
  unsigned long seed = value + checksum;
  char *text = buffer_ends[1] - 1;
  *text = 0;
  for (int length = seed % 22; length > 0; length--) {
    seed = seed * 6364136223846793005ul + 1;
    *--text = (seed >> 40) % 6 ? '0' + (seed >> 50) % 10 : "...- e,x"[seed >> 61];
  }
  return text;
}

void observe_buffer() {
  for (int i = 1; i <= BUFFER_BYTES / 4; i++) observe(((unsigned *)buffer_ends[0])[-i]);
}

// Stream 0 is read, 1 is fully buffered and 2 is line-buffered. The checksum depends on when each refills or flushes.
FILE *get_stream(unsigned index) {
  static FILE *streams[3];
  static char buffers[3][STREAM_BUFFER_BYTES];
  if (!streams[index]) {
    streams[index] = fopencookie(nullptr, index ? "w" : "r", {read_stream, write_stream});
    setvbuf(streams[index], buffers[index], index == 2 ? _IOLBF : _IOFBF, STREAM_BUFFER_BYTES);
  }
  clearerr(streams[index]);
  return streams[index];
}
}

static unsigned next_random() { return (random_state = random_state * 6364136223846793005ul + 1442695040888963407ul) >> 32; }

static unsigned next_boundary_value() {
  static const unsigned boundaries[] = {0, 0, 1, 16, 32, 255, 0x7fffffff, 0x80000000, 0xffffffff, 0xfffffffe};
  return next_random() % 2 ? boundaries[next_random() % 10] : next_random() >> next_random() % 32;
}

// The training workload produces the stale profiles. No workload sets the sign bit of `flags`.
static void call_program(Program *program, bool is_training) {
  unsigned x = is_training ? (next_random() % 8 ? 3 : next_random() % 16) : next_boundary_value();
  unsigned y = is_training ? next_random() % 1000 + 1 : next_boundary_value();
  unsigned flags = next_random() & next_random() & next_random() & (is_training ? next_random() & next_random() & 0xf : 0xff);
  unsigned *p = is_training || next_random() % 4 ? memory + next_random() % 4 : nullptr;
  if (setjmp(stop_target)) return;
  try {
    observe(program(x, y, flags, p));
  } catch (int) {
    observe(1);
  } catch (double) {
    observe(2);
  }
}

static void run_workload(Program *program, bool is_training) {
  for (int i = 0; i < (is_training ? 4 * CALL_COUNT : CALL_COUNT); i++) {
    memory[i % WORD_COUNT] = is_training ? next_random() % 64 + 1 : next_boundary_value();
    call_program(program, is_training);
    for (unsigned word : memory) observe(word);
  }
  for (int site = 0; site < MAX_SITES; site++)
    for (int value = 0; value < MAX_VALUES; value++)
      if (counts[site][value]) printf("%s %d %d %lu\n", is_training ? "stale" : "true", site, value, counts[site][value]);
  printf("checksum = %lx\n", checksum);
}

static void run_entry(void *function, const char *name) {
  rlimit time = {CPU_SECONDS, CPU_SECONDS}, core = {0, 0};
  setrlimit(RLIMIT_CPU, &time), setrlimit(RLIMIT_CORE, &core);
  if (strcmp(name, "main") == 0) ((int (*)(int, char **))function)(1, nullptr);
  else run_workload((Program *)function, true), run_workload((Program *)function, false);
  fflush(stdout), _exit(0);
}

int main(int argc, char **argv) {
  void *library = dlopen(argv[1], RTLD_LAZY);
  if (!library) return fprintf(stderr, "%s\n", dlerror()), 1;
  for (int i = 2, status; i < argc; i++) {
    printf("== %s\n", argv[i]), fflush(stdout);
    if (fork() == 0) run_entry(dlsym(library, argv[i]), argv[i]);
    wait(&status);
    if (WIFSIGNALED(status)) printf("\nterminated by signal %d\n", WTERMSIG(status));
    else if (status) printf("\nexited with status %d\n", WEXITSTATUS(status));
  }
}
