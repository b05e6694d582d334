// Without arguments, runs all tests. Arguments are passed to Playwright if any contains "e2e", otherwise to vitest.
import { existsSync } from 'node:fs';
import { isOnPath, runOrExit } from './lib/commands.js';
import { HAS_DISPLAY, XVFB_COMMAND_PREFIX } from './lib/display.ts';
import { NEWEST_LLVM, OLDEST_LLVM } from './lib/llvm.ts';
import { ensureCorpus } from './setup/corpus.ts';
import { ensureElectron } from './setup/electron.ts';
import { BOLT_AND_MIMALLOC, createLlvmRequirement } from './setup/llvm.ts';
import { ensureSystem, type Requirement } from './setup/system.ts';

const VERSIONS = [NEWEST_LLVM, OLDEST_LLVM];

const TOOLS: Requirement[] = [
  ...VERSIONS.map(createLlvmRequirement),
  {
    name: 'Csmith',
    isSatisfied: () => isOnPath('csmith') && (!isOnPath('apt-get') || existsSync('/usr/include/csmith/csmith.h')),
    apt: ['csmith', 'libcsmith-dev'],
    brew: ['csmith'],
  },
  ...['cmake', 'meson', 'ccache', 'make', 'gcc', 'valgrind', `lld-${NEWEST_LLVM}`].map((name) => ({
    name,
    isSatisfied: () => process.platform !== 'linux' || isOnPath(name),
    apt: [name],
  })),
  { name: 'perf', isSatisfied: () => process.platform !== 'linux' || isOnPath('perf'), apt: ['linux-perf'] },
  BOLT_AND_MIMALLOC,
  { name: 'Ninja', isSatisfied: () => process.platform !== 'linux' || isOnPath('ninja'), apt: ['ninja-build'] },
  { name: 'Graphviz', isSatisfied: () => isOnPath('dot'), apt: ['graphviz'], brew: ['graphviz'] },
  {
    name: 'a virtual display',
    isSatisfied: () => HAS_DISPLAY || ['xvfb-run', 'xauth'].every(isOnPath),
    apt: ['xvfb', 'xauth'],
  },
];

function runE2eTests(args: string[]): void {
  ensureElectron();
  runOrExit(['npm', 'run', '--silent', 'build']);
  runOrExit([...(HAS_DISPLAY ? [] : XVFB_COMMAND_PREFIX), 'playwright', 'test', ...args]);
}

const args = process.argv.slice(2);
const hasE2eFilter = args.some((arg) => arg.includes('e2e'));

ensureSystem(TOOLS);
for (const version of VERSIONS) ensureCorpus(version);
if (!hasE2eFilter) runOrExit(['vitest', 'run', ...args]);
if (hasE2eFilter || args.length === 0) runE2eTests(args);
