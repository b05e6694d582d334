// Rebuilds resources/samples/packets.ll from packets.c: compiles it, profiles one run, and attaches that profile.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './lib/paths.js';
import { buildProgram, withTempDirectorySync, runOpt, runLlvm, runProgram } from './lib/llvm.ts';

// Relative paths keep the build machine's directories out of the debug info.
process.chdir(join(ROOT, 'resources/samples'));
const prefixMaps = ['-fdebug-compilation-dir=.', '-fdebug-prefix-map=/usr=system'];
const unprofiledIr = runLlvm('clang', ['-O2', '-g', ...prefixMaps, '-S', '-emit-llvm', 'packets.c', '-o', '-']);

withTempDirectorySync((directory) => {
  const [rawProfilePath, mergedProfilePath] = [join(directory, 'run.profraw'), join(directory, 'run.profdata')];
  const instrumented = runOpt(unprofiledIr, ['-passes=pgo-instr-gen,instrprof', '-vp-counters-per-site=8']);
  const program = buildProgram(instrumented, join(directory, 'packets'), { link: ['-fprofile-generate'] });
  process.env.LLVM_PROFILE_FILE = rawProfilePath;
  const { status, stderr } = runProgram(program);
  if (status !== 0) throw new Error(`The instrumented sample exited with status ${status}:\n${stderr}`);
  runLlvm('llvm-profdata', ['merge', rawProfilePath, '-o', mergedProfilePath]);
  const profiledIr = runOpt(unprofiledIr, ['-passes=pgo-instr-use', `-pgo-test-profile-file=${mergedProfilePath}`]);
  writeFileSync('packets.ll', profiledIr.replace("'<stdin>'", "'packets.c'"));
});
