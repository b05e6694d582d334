import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openModule } from '../../src/main/formats/registry.ts';
import { rankFunctions } from '../../src/main/services/ranking.ts';
import { createTestDirectory } from './temporary.ts';

export const makeIrFile = (text: string, name = 'module.ll') => ({ name, bytes: Buffer.from(text) });

/** Copies test/fixtures/programs to a temporary build directory that is removed when the calling test ends. */
export function createProgramDirectory() {
  const directory = createTestDirectory();
  cpSync(join(import.meta.dirname, '../fixtures/programs'), directory, { recursive: true });
  const getPath = (name: string) => join(directory, name);
  const readInputFile = (name: string) => ({ name, bytes: readFileSync(getPath(name)) });
  /** Runs `command`, which is split on spaces and does not support quoting. */
  const runCommand = (command: string, environment = {}) => {
    const [program, ...args] = command.split(' ');
    const env = { ...process.env, ...environment };
    return execFileSync(program, args, { cwd: directory, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity });
  };
  /** Builds an instrumented executable with `buildCommand`, runs it, and returns its profile and stdout. */
  const recordProfile = (buildCommand: string, name = 'run.profraw', args = '') => {
    runCommand(`${buildCommand} -o instrumented`);
    const output = runCommand(`./instrumented ${args}`.trim(), { LLVM_PROFILE_FILE: name });
    return { ...readInputFile(name), output };
  };
  return { directory, path: getPath, read: readInputFile, run: runCommand, profile: recordProfile };
}

export function rankFileFunctions(file: { name: string; bytes: Buffer }) {
  return rankFunctions(openModule(file));
}

export function getEntryCounts(file: { name: string; bytes: Buffer }) {
  return Object.fromEntries(rankFileFunctions(file).map(({ name, entryCount }) => [name, entryCount]));
}

/** Returns the successor edge counts of each branch in the function `name`. */
export function getBranchCounts(file: { name: string; bytes: Buffer }, name: string) {
  const module = openModule(file);
  const func = module.load(name);
  module.computeCounts(func);
  const branches = func.blocks.filter((block) => block.successors.length > 1);
  return branches.map((block) => block.successors.map((edge) => Math.round(edge.count)));
}
