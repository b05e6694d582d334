import { BIT_LENGTH_COUNT, TRACKED_VALUE_COUNT } from '../core/profile/probe-table.ts';
import { MAX_EXACT_VALUE } from '../core/profile/probes.ts';
import { toCPathLiteral } from './profile-runtime.ts';
import type { Toolchain } from './toolchain.ts';

const SOURCE = String.raw`
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROBE __attribute__((visibility("hidden"))) void
#define OUT_OF_LINE __attribute__((noinline)) static void

/* Events per recorded burst, and per warm-up of the simulators before it. */
enum { BURST_EVENTS = 1 << 18, WARM_UP_EVENTS = 1 << 16 };
enum { PREDICTOR_TABLE_COUNT = 8, PREDICTOR_INDEX_BITS = 14, TRAINING_THRESHOLD = 24 };
enum { PAGE_BITS = 12, CACHE_LINE_BITS = 6, CACHE_SET_COUNT = 1 << 12, CACHE_WAY_COUNT = 4 };
enum { ADDRESS_SLOT_COUNT = 1 << 14, SIMULATOR_COUNT = 64 };

typedef struct {
  uint64_t exact[MAX_EXACT_VALUE + 1];
  uint64_t bit_lengths[BIT_LENGTH_COUNT];
  struct { uint64_t value, count; } tracked[TRACKED_VALUE_COUNT];
  uint64_t lock;
} Histogram;

/* One for each thread. Beyond SIMULATOR_COUNT threads they are shared, which costs only accuracy. */
typedef struct {
  uint64_t history;
  int8_t weights[PREDICTOR_TABLE_COUNT][1 << PREDICTOR_INDEX_BITS];
  uint32_t cache_tags[CACHE_SET_COUNT][CACHE_WAY_COUNT];
  uint64_t last_addresses[ADDRESS_SLOT_COUNT];
} Simulator;

/* A shared mapping of the table file: every process adds to it in place, so no exit, exec or crash loses a count. */
static uint64_t *table;
static Simulator *simulators;
static uint32_t thread_count;

/* The initial-exec model never calls malloc, which the program itself may define. */
static __thread __attribute__((tls_model("initial-exec"))) struct {
  int32_t skipped_events_left, burst_events_left;
  uint32_t burst_count, weight;
  Simulator *simulator;
} thread;

__attribute__((constructor(101))) static void map_table(void) {
  int saved_errno = errno, descriptor = open(TABLE_PATH, O_RDWR);
  struct stat status;
  if (descriptor >= 0 && fstat(descriptor, &status) == 0) {
    void *shared = mmap(0, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    simulators = mmap(0, SIMULATOR_COUNT * sizeof(Simulator), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (shared != MAP_FAILED && simulators != MAP_FAILED) table = shared;
  }
  if (descriptor >= 0) close(descriptor);
  errno = saved_errno;
}

/* Each thread records its first 8 M events, then ever fewer bursts, whose weight makes up for the skipped events. */
OUT_OF_LINE schedule_burst(void) {
  if (!thread.simulator)
    thread.simulator = &simulators[__atomic_fetch_add(&thread_count, 1, __ATOMIC_RELAXED) % SIMULATOR_COUNT];
  uint32_t index = thread.burst_count++;
  thread.weight = index < 32 ? 1 : index < 64 ? 8 : index < 192 ? 32 : 128;
  int32_t warm_up_events = thread.weight > 1 ? WARM_UP_EVENTS : 0;
  thread.skipped_events_left = (thread.weight - 1) * BURST_EVENTS - warm_up_events;
  thread.burst_events_left = BURST_EVENTS + warm_up_events;
}

static inline int is_skipped(void) {
  if (!table) return 1;
  if (thread.skipped_events_left <= 0) return 0;
  thread.skipped_events_left--;
  return 1;
}

/* Returns the weight of the current event, which is 0 during a warm-up. */
static inline uint64_t take_weight(void) {
  if (thread.burst_events_left <= 0) schedule_burst();
  return thread.burst_events_left-- > BURST_EVENTS ? 0 : thread.weight;
}

static inline void add_count(uint64_t *counter, uint64_t weight) { __atomic_fetch_add(counter, weight, __ATOMIC_RELAXED); }

static inline uint64_t mix_bits(uint64_t bits) { return (bits ^ bits >> 29) * 0x9e3779b97f4a7c15u; }

/* The Misra-Gries summary: each count is a lower bound, and the most frequent values stay in the table. */
static void track_value(Histogram *histogram, uint64_t value, uint64_t weight) {
  int rarest = 0;
  for (int i = 0; i < TRACKED_VALUE_COUNT; i++) {
    if (histogram->tracked[i].value == value) return (void)(histogram->tracked[i].count += weight);
    if (histogram->tracked[i].count < histogram->tracked[rarest].count) rarest = i;
  }
  uint64_t decrement = histogram->tracked[rarest].count < weight ? histogram->tracked[rarest].count : weight;
  for (int i = 0; i < TRACKED_VALUE_COUNT; i++) histogram->tracked[i].count -= decrement;
  if (decrement == weight) return;
  histogram->tracked[rarest].value = value;
  histogram->tracked[rarest].count = weight - decrement;
}

static void add_value(uint64_t offset, uint64_t value, uint64_t weight) {
  Histogram *histogram = (Histogram *)(table + offset);
  if (value <= MAX_EXACT_VALUE) return add_count(&histogram->exact[value], weight);
  add_count(&histogram->bit_lengths[64 - __builtin_clzll((int64_t)value < 0 ? -value : value)], weight);
  /* The holder of the lock may be the code that this signal handler interrupted, so the wait is bounded. */
  for (int attempt = 0; attempt < 64; attempt++) {
    if (__atomic_exchange_n(&histogram->lock, 1, __ATOMIC_ACQUIRE)) continue;
    track_value(histogram, value, weight);
    return __atomic_store_n(&histogram->lock, 0, __ATOMIC_RELEASE);
  }
}

OUT_OF_LINE record_value(uint64_t offset, uint64_t value) { add_value(offset, value, take_weight()); }

/* A hashed perceptron over the last 0 to 64 outcomes. A select does not enter the history. */
OUT_OF_LINE record_condition(uint64_t offset, uint64_t is_true, int is_branch) {
  static const uint64_t HISTORY_MASKS[PREDICTOR_TABLE_COUNT] = {
    0, 0x7, 0x7f, 0xfff, 0x7ffff, 0x1fffffff, 0x7ffffffffff, 0xffffffffffffffff};
  uint64_t weight = take_weight(), site_hash = mix_bits(offset + 1);
  Simulator *simulator = thread.simulator;
  int8_t *weights[PREDICTOR_TABLE_COUNT];
  int sum = 0, direction = is_true ? 1 : -1;
  for (int i = 0; i < PREDICTOR_TABLE_COUNT; i++) {
    uint64_t index = mix_bits((simulator->history & HISTORY_MASKS[i]) ^ site_hash) >> (64 - PREDICTOR_INDEX_BITS);
    weights[i] = &simulator->weights[i][index];
    sum += *weights[i];
  }
  add_count(&table[offset + ((sum >= 0) != is_true)], weight);
  if (sum * direction < TRAINING_THRESHOLD) {
    for (int i = 0; i < PREDICTOR_TABLE_COUNT; i++)
      if (*weights[i] * direction < 63) *weights[i] += direction;
  }
  if (is_branch) simulator->history = simulator->history << 1 | is_true;
}

OUT_OF_LINE record_target(uint64_t target) {
  take_weight();
  thread.simulator->history = thread.simulator->history << 4 ^ mix_bits((target & 0xfff) + 1) >> 58;
}

/* Accesses a simulated LRU cache of 1 MiB, and returns whether that is a miss. */
static int access_cache(uint64_t address) {
  /* As in a physically indexed cache, each page lies anywhere. */
  uint64_t page = address >> PAGE_BITS, physical_address = mix_bits(page) >> 32 << PAGE_BITS | address % (1 << PAGE_BITS);
  uint32_t *tags = thread.simulator->cache_tags[(physical_address >> CACHE_LINE_BITS) % CACHE_SET_COUNT];
  uint32_t tag = page + 1, evicted = tag;
  for (int way = 0; way < CACHE_WAY_COUNT; way++) {
    uint32_t previous = tags[way];
    tags[way] = evicted;
    if ((evicted = previous) == tag) return 0;
  }
  return 1;
}

OUT_OF_LINE record_store(uint64_t address) {
  take_weight();
  access_cache(address);
}

/* The probe's words are the hits and misses, then the histograms of forward and backward strides. */
OUT_OF_LINE record_load(uint64_t offset, uint64_t address) {
  uint64_t weight = take_weight();
  add_count(&table[offset + access_cache(address)], weight);
  uint64_t *last_address = &thread.simulator->last_addresses[offset / 2 % ADDRESS_SLOT_COUNT];
  if (address < *last_address) add_value(offset + 2 + sizeof(Histogram) / 8, *last_address - address, weight);
  else if (*last_address) add_value(offset + 2, address - *last_address, weight);
  *last_address = address;
}

/* Outcome counts are exact, because block counts are derived from them. */
PROBE __hotbench_probe_outcome(uint64_t offset, uint64_t bit) { if (table) add_count(&table[offset + (bit & 1)], 1); }
PROBE __hotbench_probe_value(uint64_t offset, uint64_t value) { if (!is_skipped()) record_value(offset, value); }
PROBE __hotbench_probe_branch(uint64_t offset, uint64_t bit) { if (!is_skipped()) record_condition(offset, bit & 1, 1); }
PROBE __hotbench_probe_select(uint64_t offset, uint64_t bit) { if (!is_skipped()) record_condition(offset, bit & 1, 0); }
PROBE __hotbench_probe_target(uint64_t offset, uint64_t target) { if (!is_skipped()) record_target(target); }
PROBE __hotbench_probe_store(uint64_t offset, uint64_t address) { if (!is_skipped()) record_store(address); }
PROBE __hotbench_probe_load(uint64_t offset, uint64_t address) { if (!is_skipped()) record_load(offset, address); }
`;

/** Returns the C source of the probe runtime of one executable or shared library. The file `tablePath` must exist. */
export function createProbeRuntimeSource(tablePath: string): string {
  const constants = { MAX_EXACT_VALUE, BIT_LENGTH_COUNT, TRACKED_VALUE_COUNT, TABLE_PATH: toCPathLiteral(tablePath) };
  return Object.entries(constants).reduce((text, [name, value]) => `#define ${name} ${value}\n${text}`, SOURCE);
}

/** Returns the path of the object. `targetFlags` select the ABI, such as `-m32`. */
export async function compileProbeRuntime(
  toolchain: Toolchain,
  tablePath: string,
  major: number | undefined,
  targetFlags: readonly string[],
): Promise<string> {
  const objectPath = toolchain.createTempPath('probe-runtime.o');
  await toolchain.run('clang', [...targetFlags, '-O2', '-w', '-fPIC', '-c', '-x', 'c', '-', '-o', objectPath], {
    major,
    stdin: Buffer.from(createProbeRuntimeSource(tablePath)),
    failure: { cause: 'clang cannot compile the probe runtime', hint: "It needs a POSIX system's C headers." },
  });
  return objectPath;
}
