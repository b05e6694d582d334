import { copyFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { getLlvmToolName } from '../../scripts/lib/llvm.ts';
import { applyStep } from '../../src/main/workbench/history/apply-step.ts';
import { listFunctions } from '../../src/main/workbench/queries/functions.ts';
import { getFunctionGraph } from '../../src/main/workbench/queries/graphs.ts';
import { listModules } from '../../src/main/workbench/import/modules.ts';
import { compareProfiles, getProfileDiffGraph } from '../../src/main/workbench/profiles/compare.ts';
import { selectProfile, listProfiles } from '../../src/main/workbench/profiles/manage.ts';
import { mergeProfiles } from '../../src/main/workbench/profiles/merge.ts';
import { openFiles } from '../../src/main/workbench/import/open-files.ts';
import { Workspace } from '../../src/main/workbench/workspace.ts';
import type { CorpusProgram } from '../corpus/corpus.ts';
import { computeMedian } from '../lib/statistics.ts';
import type { Suite, SuiteContext } from '../lib/suite.ts';
import { formatMarkdownTable, formatMebibytes, formatMilliseconds, formatRatio } from '../lib/table.ts';
import { getHotbenchCommand, measureSeconds, timeProcess } from '../lib/timing.ts';

const MAX_PROFILE_COUNT = 20;
const [TRAIN, TEST] = [1, 2];

function showProfile(workspace: Workspace, step: number, profile: number): unknown {
  selectProfile(workspace, { profile });
  listProfiles(workspace, { module: 1 });
  const [{ name }] = listFunctions(workspace, { step, offset: 0, limit: 300 }).rows;
  return getFunctionGraph(workspace, { step, name, options: {} });
}

/** The queries that the renderer issues for each user action. */
const ACTIONS: Record<string, (workspace: Workspace, step: number) => unknown> = {
  'Switch profile': (workspace, step) => showProfile(workspace, step, TEST),
  'Compare two': (workspace, step) => {
    const comparison = { step, first: TRAIN, second: TEST };
    const [{ name }] = compareProfiles(workspace, comparison).functions;
    getProfileDiffGraph(workspace, { ...comparison, name, options: {} });
  },
};

/** Stores the two workloads' profiles, applies a speculating step, then adds merged profiles up to `profileCount`. */
async function populateWorkspace(file: string, program: CorpusProgram, profileCount: number): Promise<string> {
  const workspace = new Workspace(file);
  await openFiles(workspace, {
    paths: ['plain.ll', 'train.profdata', 'test.profdata'].map((name) => program.getPath(name)),
  });
  selectProfile(workspace, { profile: TRAIN });
  applyStep(workspace, { module: 1, request: { passes: ['chain'] } });
  for (let weight = 1; weight <= profileCount - 2; weight++) {
    const parts = [
      { profileId: TRAIN, weight },
      { profileId: TEST, weight: 1 },
    ];
    mergeProfiles(workspace, { parts });
  }
  workspace.close();
  return file;
}

/** Times `action` in a newly opened workspace that has shown only the other profile. */
function timeAction(file: string, action: (typeof ACTIONS)[string]): number {
  const workspace = new Workspace(file);
  const [{ head }] = listModules(workspace);
  showProfile(workspace, head, TRAIN);
  const time = measureSeconds(() => action(workspace, head));
  workspace.close();
  return time;
}

function printImportCost({ corpus, roundCount, tempDirectory }: SuiteContext): void {
  const rows = corpus.map((program) => {
    const [module, train, test] = ['plain.ll', 'train.profdata', 'test.profdata'].map((name) => program.getPath(name));
    const workspaceFile = join(tempDirectory, `${program.name}.hotbench`);
    timeProcess(getHotbenchCommand('import', module, train, '--workspace', workspaceFile));
    const optArgs = ['-S', '-passes=pgo-instr-use', `-pgo-test-profile-file=${test}`, module];
    const samples = Array.from({ length: roundCount }, (_, round) => {
      const copy = `${workspaceFile}.${round}`;
      copyFileSync(workspaceFile, copy);
      return [
        timeProcess([getLlvmToolName('opt'), ...optArgs, '-o', join(tempDirectory, 'opt.ll')]),
        timeProcess(getHotbenchCommand('import', test, '--workspace', copy)),
      ];
    });
    const [opt, hotbench] = [0, 1].map((index) => computeMedian(samples.map((round) => round[index].seconds)));
    return [program.name, formatMilliseconds(opt), formatMilliseconds(hotbench), formatRatio(hotbench / opt)];
  });
  console.log('\nAdding a profile to a stored module, against `opt -S -passes=pgo-instr-use`, whole processes:\n');
  console.log(formatMarkdownTable(['Module', 'opt', 'Hotbench', 'Ratio'], rows));
}

export const runSuite: Suite = async (context) => {
  const { corpus, roundCount, tempDirectory } = context;
  printImportCost(context);
  const program = corpus.find(({ name }) => name === 'sqlite');
  if (!program) return console.log('\nThis suite requires the sqlite program.');
  const files: string[] = [];
  for (const profileCount of [2, MAX_PROFILE_COUNT])
    files.push(await populateWorkspace(join(tempDirectory, `${profileCount}.hotbench`), program, profileCount));
  const rows = Object.entries(ACTIONS).map(([name, action]) => {
    const samples = Array.from({ length: roundCount + 1 }, () => files.map((file) => timeAction(file, action))).slice(
      1,
    );
    const [smallWorkspace, largeWorkspace] = files.map((_, index) =>
      computeMedian(samples.map((round) => round[index])),
    );
    return [
      name,
      formatMilliseconds(smallWorkspace),
      formatMilliseconds(largeWorkspace),
      formatRatio(largeWorkspace / smallWorkspace),
    ];
  });
  const [smallWorkspace, largeWorkspace] = files.map((file) => statSync(file).size / 2 ** 20);
  console.log('\nSQLite after a `chain` step, with the list and the graph that the window then shows:\n');
  console.log(
    formatMarkdownTable(
      ['Action', '2 profiles', `${MAX_PROFILE_COUNT} profiles`, 'Ratio'],
      [
        ...rows,
        [
          'Workspace file',
          formatMebibytes(smallWorkspace),
          formatMebibytes(largeWorkspace),
          formatRatio(largeWorkspace / smallWorkspace),
        ],
      ],
    ),
  );
};
