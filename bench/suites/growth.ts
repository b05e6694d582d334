import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_PIPELINES, PASS_TABLES } from '../../src/main/formats/registry.ts';
import { importModule } from '../../src/main/workbench/import/import-module.ts';
import { mergeProfiles } from '../../src/main/workbench/profiles/merge.ts';
import { Workspace } from '../../src/main/workbench/workspace.ts';
import { generateProfiledModule } from '../lib/profiled-modules.ts';
import { generateColdEdges, generateNestedLoops } from '../lib/shapes.ts';
import type { Suite } from '../lib/suite.ts';
import { formatMarkdownTable, formatMilliseconds, formatRatio } from '../lib/table.ts';
import { getHotbenchCommand, timeProcesses } from '../lib/timing.ts';

/** Writes an input of `scale` into `directory`. Returns the arguments of each command to time, by its name. */
type Dimension = (scale: number, directory: string) => Promise<Record<string, string[]>>;

const PIPELINES = [
  DEFAULT_PIPELINES.llvm.join(','),
  ...PASS_TABLES.llvm.passes.map(({ name }) => name).filter((name) => !DEFAULT_PIPELINES.llvm.includes(name)),
];

/** Disables the code growth budget, so that the work scales with the input size. */
const NO_BUDGET = ['--set', 'partial-inline.max-growth=1e9'];

const DIMENSIONS: Record<string, Dimension> = {
  '400 and 4,000 functions of 10 blocks': createModuleDimension((scale) => generateProfiledModule(400 * scale, 1)),
  'One function of 4,000 and of 40,000 blocks': createModuleDimension((scale) =>
    generateProfiledModule(1, 400 * scale),
  ),
  'One function with 1,500 and with 15,000 cold edges': createModuleDimension((scale) =>
    generateColdEdges(1500 * scale),
  ),
  'Loops nested 1,000 and 10,000 deep': createModuleDimension((scale) => generateNestedLoops(1000 * scale)),
  '10 and 100 modules': prepareModules,
  '10 and 100 profiles of 400 functions': prepareProfiles,
};

function createModuleDimension(generateModule: (scale: number) => string): Dimension {
  return async (scale, directory) => {
    const file = join(directory, 'module.ll');
    writeFileSync(file, generateModule(scale));
    const output = ['-o', join(directory, 'output')];
    return {
      functions: ['functions', file, ...output],
      ...Object.fromEntries(
        PIPELINES.map((passes) => [passes, ['optimize', file, '--passes', passes, ...NO_BUDGET, ...output]]),
      ),
    };
  };
}

async function prepareModules(scale: number, directory: string): ReturnType<Dimension> {
  const workspaceFile = join(directory, 'w.hotbench');
  const workspace = new Workspace(workspaceFile);
  const compileCommands = [];
  for (let index = 0; index < 10 * scale; index++) {
    const [source, module] = ['c', 'll'].map((extension) => join(directory, `m${index}.${extension}`));
    writeFileSync(source, `int f${index}(int x) { return x * ${index}; }\n`);
    compileCommands.push({ directory, file: source, arguments: ['clang', '-O2', '-c', source] });
    writeFileSync(module, generateProfiledModule(20 + (index % 2), 1));
    await importModule(workspace, { paths: [module] });
  }
  workspace.close();
  const database = join(directory, 'compile_commands.json');
  writeFileSync(database, JSON.stringify(compileCommands));
  return {
    'optimize compile_commands.json': ['optimize', database, '--run-commands', '-o', join(directory, 'output')],
    runs: ['runs', '--workspace', workspaceFile],
  };
}

async function prepareProfiles(scale: number, directory: string): ReturnType<Dimension> {
  const [workspaceFile, module] = ['w.hotbench', 'module.ll'].map((name) => join(directory, name));
  writeFileSync(module, generateProfiledModule(400, 1));
  const workspace = new Workspace(workspaceFile);
  await importModule(workspace, { paths: [module] });
  const profileIds = [1];
  while (profileIds.length < 10 * scale)
    profileIds.push(
      mergeProfiles(workspace, { parts: [1, profileIds.length].map((profileId) => ({ profileId, weight: 1 })) }),
    );
  workspace.close();
  const inWorkspace = (...args: string[]): string[] => [...args, '--workspace', workspaceFile];
  return {
    runs: inWorkspace('runs'),
    'runs export': inWorkspace('runs', 'export', '2'),
    'compare two': inWorkspace('compare', '1', '2'),
    'runs merge, all': inWorkspace('runs', 'merge', ...profileIds.map(String)),
  };
}

export const runSuite: Suite = async ({ roundCount, tempDirectory }) => {
  // The limit of 12x is far outside the noise, so a third of the rounds suffices.
  const growthRoundCount = Math.ceil(roundCount / 3);
  for (const [index, [title, prepareInput]] of Object.entries(DIMENSIONS).entries()) {
    const commandsByScale: Record<string, string[]>[] = [];
    for (const scale of [1, 10]) {
      const directory = join(tempDirectory, `${index}-${scale}`);
      mkdirSync(directory);
      commandsByScale.push(await prepareInput(scale, directory));
    }
    const rows = Object.keys(commandsByScale[0]).map((name) => {
      const commands = commandsByScale.map((argumentsByName) => getHotbenchCommand(...argumentsByName[name]));
      const [smallCost, largeCost] = timeProcesses(commands, growthRoundCount, true);
      const growth = [largeCost.seconds / smallCost.seconds, largeCost.peakMiB / smallCost.peakMiB].map(formatRatio);
      return [name, formatMilliseconds(smallCost.seconds), formatMilliseconds(largeCost.seconds), ...growth];
    });
    console.log(`\n${title}, whole processes:\n`);
    console.log(formatMarkdownTable(['Command or passes', 'Small', 'Large', 'Time', 'Memory'], rows));
  }
};
