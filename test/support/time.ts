import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NEWEST_LLVM } from '../../scripts/lib/llvm.ts';

export const canRecord = spawnSync('perf', ['stat', '-e', 'cpu-clock:u', 'true']).status === 0;

export const HOSTILE_NAME = `</title></svg><script>alert("x")</script><img src=x onerror='y'>&amp`;

/** `heavy` takes three quarters of the time, all on line 3. The argument is an iteration count. */
export const SAMPLED_SOURCE = `#include <stdlib.h>
static volatile unsigned sink;
static inline __attribute__((always_inline)) void step(unsigned i) { sink = sink * 31 + i; }
__attribute__((noinline)) void heavy(unsigned n) { for (unsigned i = 0; i < 3 * n; i++) step(i); }
__attribute__((noinline)) void light(unsigned n) { for (unsigned i = 0; i < n; i++) step(i); }
int main(int argc, char **argv) { heavy(atoi(argv[1])); light(atoi(argv[1])); return 0; }
`;

export const runTool = (file: string, ...args: string[]) =>
  execFileSync(file, args, { encoding: 'utf8', stdio: 'pipe' });

export function compileProgram(binary: string, level = '-O1') {
  writeFileSync(`${binary}.c`, SAMPLED_SOURCE);
  const flags = [level, '-gdwarf-4', '-fno-omit-frame-pointer', '-no-pie', '-Wl,--build-id'];
  runTool(`clang-${NEWEST_LLVM}`, ...flags, `${binary}.c`, '-o', binary);
  return binary;
}

/** Writes `SAMPLED_SOURCE`'s binary, IR and perf.data to `directory`. */
export function recordProgram(directory: string) {
  const [binary, ir, recording] = ['app', 'app.ll', 'perf.data'].map((name) => join(directory, name));
  compileProgram(binary);
  runTool(`clang-${NEWEST_LLVM}`, '-O1', '-g', '-S', '-emit-llvm', `${binary}.c`, '-o', ir);
  runTool('perf', 'record', '-N', '--no-bpf-event', '-e', 'cpu-clock:u', '-g', '-o', recording, binary, '30000000');
  return { binary, ir, recording };
}

/** Formats `perf script` text. Each frame, outermost first, is `name@binary`. */
export function formatPerfScript(samples: [weight: number, frames: string[], thread?: string][]) {
  return samples
    .map(([weight, frames, thread = 'app 7/7']) => {
      const lines = frames.toReversed().map((frame) => `\t1000 ${frame.replace(/@([^@]*)$/, ' ($1)')}\n`);
      return `${thread} 1.000000: ${weight} cpu-clock:\n${lines.join('')}\n`;
    })
    .join('');
}
