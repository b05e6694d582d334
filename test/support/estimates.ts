/** `classify` runs 40,000 times, and calls `rare` in one of 8. The argument multiplies both. */
export const BIASED_PROGRAM = `#include <stdlib.h>
static volatile unsigned sink;
static inline void mix(unsigned i) {
  sink = sink * 31 + i;
}
__attribute__((noinline)) void rare(unsigned i) {
  mix(i);
  mix(i + 1);
}
__attribute__((noinline)) void unused(void) {
  sink = 0;
}
__attribute__((noinline)) void classify(unsigned i) {
  if (i % 8 == 0) {
    rare(i);
    sink += 3;
  } else {
    mix(i);
    sink ^= 5;
  }
  if (sink == 12345 && i == 0) unused();
}
int main(int argc, char **argv) {
  unsigned count = 40000 * atoi(argv[1]);
  for (unsigned i = 0; i < count; i++)
    classify(i);
  return 0;
}
`;
