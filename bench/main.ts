import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Argument, InvalidArgumentError, Option, program } from 'commander';
import { captureOutput, runOrExit } from '../scripts/lib/commands.js';
import { USER_NODE_PATH } from '../scripts/lib/launcher.ts';
import { NEWEST_LLVM } from '../scripts/lib/llvm.ts';
import { ensureCorpus } from '../scripts/setup/corpus.ts';
import { createLlvmRequirement } from '../scripts/setup/llvm.ts';
import { ensureSystem } from '../scripts/setup/system.ts';
import { CORPUS_NAMES, listCorpusPrograms } from './corpus/corpus.ts';
import type { Suite, SuiteContext } from './lib/suite.ts';
import { GNU_TIME } from './lib/timing.ts';

const SUITES = readdirSync(join(import.meta.dirname, 'suites'))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => basename(file, '.ts'));

function parseRounds(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Expected a positive integer.');
  return Number(text);
}

async function runNamedSuite(name: string, context: Omit<SuiteContext, 'tempDirectory'>): Promise<void> {
  const { runSuite }: { runSuite: Suite } = await import(`./suites/${name}.ts`);
  const tempDirectory = mkdtempSync(join(tmpdir(), 'hotbench-bench-'));
  console.log(`\n## ${name}`);
  try {
    await runSuite({ ...context, tempDirectory });
  } finally {
    rmSync(tempDirectory, { recursive: true, force: true });
  }
}

async function runBenchmarks(
  names: string[],
  { rounds, programs }: { rounds: number; programs?: string[] },
): Promise<void> {
  ensureSystem([
    createLlvmRequirement(NEWEST_LLVM),
    { name: 'GNU time', isSatisfied: () => existsSync(GNU_TIME), apt: ['time'] },
  ]);
  ensureCorpus(NEWEST_LLVM);
  runOrExit(['npm', 'run', '--silent', 'build:cli']);
  const isSelected = (name: string): boolean => programs?.includes(name) ?? true;
  const corpus = listCorpusPrograms().filter(({ name, isBuilt }) => isBuilt && isSelected(name));
  console.log(
    `${cpus().length} x ${cpus()[0].model}, Node ${captureOutput([USER_NODE_PATH, '-v'])}, LLVM ${NEWEST_LLVM}.`,
  );
  console.log(`Times and memory are medians of ${rounds} interleaved rounds.`);
  for (const name of names) await runNamedSuite(name, { corpus, roundCount: rounds });
}

await program
  .name('npm run bench --')
  .addArgument(new Argument('[suite...]', 'the suites to run').choices(SUITES).default(SUITES, 'all'))
  .addOption(new Option('--programs <name...>', 'only these corpus programs').choices(CORPUS_NAMES))
  .option('--rounds <count>', 'timed rounds', parseRounds, 7)
  .action(runBenchmarks)
  .parseAsync();
