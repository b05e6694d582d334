// Builds a workspace with the current schema from the samples, and saves it in test/fixtures/workspaces. Requires LLVM.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { MIGRATIONS } from '../src/main/store/schema.ts';
import { applyStep } from '../src/main/workbench/history/apply-step.ts';
import { addBranch } from '../src/main/workbench/history/branches.ts';
import { listSteps, moveHead } from '../src/main/workbench/history/steps.ts';
import { measureStep } from '../src/main/workbench/experiments/measure-step.ts';
import { listModules } from '../src/main/workbench/import/modules.ts';
import { readRunConfiguration } from '../src/main/workbench/experiments/run-configuration.ts';
import { listProfiles } from '../src/main/workbench/profiles/manage.ts';
import { mergeProfiles } from '../src/main/workbench/profiles/merge.ts';
import { openFiles } from '../src/main/workbench/import/open-files.ts';
import { recordProfile } from '../src/main/workbench/profiles/record.ts';
import { Workspace } from '../src/main/workbench/workspace.ts';
import { insertExperiment, upsertArtifact, upsertProject } from '../src/main/store/projects.ts';
import { getArtifactRecipe } from '../src/main/workbench/projects/recipes.ts';
import type { TimingComparison } from '../src/shared/measurement.ts';
import type { BuildResult } from '../src/shared/project.ts';
import { ROOT } from './lib/paths.js';
import { DEFAULT_PIPELINES } from '../src/main/formats/registry.ts';

const file = join(ROOT, `test/fixtures/workspaces/format-${MIGRATIONS.length}.hotbench`);
const workspace = new Workspace(file);

// Relative paths keep the build machine's directories out of the fixture.
process.chdir(join(ROOT, 'resources/samples'));
for (const name of ['packets.ll', 'orders.ion.json.gz', 'shop.hhvm.txt']) await openFiles(workspace, { paths: [name] });
for (const { id: module, format } of listModules(workspace)) {
  for (const pass of DEFAULT_PIPELINES[format]) applyStep(workspace, { module, request: { passes: [pass] } });
}

// The first module is the LLVM one.
const { id: module, head } = listModules(workspace)[0];
const { runConfiguration } = readRunConfiguration(workspace, { module });
await recordProfile(workspace, { module, runConfiguration, note: 'With no arguments' });
mergeProfiles(workspace, {
  parts: listProfiles(workspace, { module }).map(({ id }, index) => ({ profileId: id, weight: index + 1 })),
});
const baseline = listSteps(workspace, { module })[0].id;
await measureStep(workspace, { step: head, baseline, runConfiguration, maxSeconds: 10, ignoreOutput: false });
// Leave one undone step in the history.
applyStep(workspace, { module, request: { passes: ['outline'] } });
moveHead(workspace, { step: head });
addBranch(workspace, { module, name: 'chr only', requests: [{ passes: ['chr'] }] });

const TIMING: TimingComparison = { result: 'faster', ratio: 0.75, interval: [0.7, 0.8], confidence: 0.99 };
// A real build would store this machine's paths, so this result is written by hand.
const BUILD_RESULT: BuildResult = {
  directory: '/project',
  commands: { build: 'make', train: './packets', check: 'make check' },
  compiler: 'clang 22.1.0',
  artifacts: [
    {
      name: 'packets',
      status: 'optimized',
      unitCount: 2,
      trainedUnitCount: 1,
      lto: 'full',
      appliedCount: 4,
      missedCount: 3,
      modulePath: '/project/.hotbench/modules/packets.ll',
      debugPath: null,
      steps: [{ passes: ['chr'], function: 'classify', settings: { 'chr.bias': 0.9 } }],
      skippedSteps: [{ index: 3, reason: 'There is no function "parse".' }],
    },
  ],
  installedVariant: 'hotbench',
  options: ['probes', 'o3'],
  trials: [
    {
      title: 'BOLT',
      category: 'options',
      status: 'dropped',
      ratio: 1.01,
      roundCount: 3,
      reason: null,
      stepsByArtifact: { packets: [{ passes: ['chr'] }] },
      options: ['o3', 'bolt'],
    },
  ],
  comparison: {
    command: './packets',
    machine: { processor: 'Example CPU', processorCount: 2, memoryBytes: 2 ** 30, system: 'Linux' },
    roundCount: 8,
    isOutputCompared: true,
    contributions: [{ title: 'Default pipeline', category: 'passes', ...TIMING }],
    offers: [{ option: 'mimalloc', addedMemoryBytes: 2 ** 20, ...TIMING }],
    variants: [
      {
        variant: 'plain',
        medianSeconds: 2,
        intervalSeconds: [1.9, 2.1],
        codeBytes: 4096,
        peakMemoryBytes: null,
        comparisons: [],
      },
      {
        variant: 'hotbench',
        medianSeconds: 1.5,
        intervalSeconds: [1.4, 1.6],
        codeBytes: 5120,
        peakMemoryBytes: 2 ** 21,
        comparisons: [{ baseline: 'plain', ...TIMING }],
      },
    ],
  },
  notes: ['A note.'],
  warnings: ['A warning.'],
  stageSeconds: { build: 1 },
};
const project = workspace.store.transaction(() =>
  upsertProject(workspace.store, { ...BUILD_RESULT, budgetSeconds: 20, permissions: ['heap'] }),
);
const artifact = { project, name: BUILD_RESULT.artifacts[0].name, module };
upsertArtifact(workspace.store, artifact);
insertExperiment(workspace.store, project, BUILD_RESULT, [getArtifactRecipe(workspace.store, artifact)]);

// The key of a run configuration contains the module's absolute path.
workspace.store.run('DELETE FROM run_configurations');
workspace.store.run('VACUUM');
workspace.close();
const bytes = readFileSync(file);
rmSync(file);
writeFileSync(`${file}.gz`, gzipSync(bytes), { flag: 'wx' });
