// Runs the differential fuzzer once per injected bug. Exits with status 1 unless every bug is detected.
// An argument selects the bugs whose names contain it.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { withTempDirectorySync } from '../../lib/llvm.ts';
import { INJECTED_BUGS } from './injected-bugs.ts';

const BATCH_SIZE = 100;
const MAX_PROGRAMS = 5000;
const MISCOMPILE_PATTERN = /^seed \d+: at -O\d[^,]*, the optimized program printed$/m;

function findFirstDetection(bug: string, outputDirectory: string): string | null {
  const fuzzerArgs = ['--import', new URL('inject-bug.ts', import.meta.url).href, join(import.meta.dirname, 'main.ts')];
  const options = { env: { ...process.env, INJECTED_BUG: bug }, encoding: 'utf8' } as const;
  for (let seed = 1; seed < MAX_PROGRAMS; seed += BATCH_SIZE) {
    const args = [...fuzzerArgs, `--seed=${seed}`, `--count=${BATCH_SIZE}`, `--output=${outputDirectory}`];
    const match = MISCOMPILE_PATTERN.exec(spawnSync(process.execPath, args, options).stdout);
    if (match) return match[0].replace(/:(.*),.*/, '$1');
  }
  return null;
}

const nameFilter = process.argv.at(2) ?? '';
for (const bug of Object.keys(INJECTED_BUGS).filter((name) => name.includes(nameFilter))) {
  const detection = withTempDirectorySync((outputDirectory) => findFirstDetection(bug, outputDirectory));
  console.log(detection ? `detected by ${detection}: ${bug}` : `MISSED: ${bug}`);
  if (!detection) process.exitCode = 1;
}
