import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { ROOT } from '../../../scripts/lib/paths.js';
import { MIGRATIONS } from '../../../src/main/store/schema.ts';
import { STORED_REMARK_KINDS } from '../../../src/main/store/serializers/remark.ts';
import { selectTranslations } from '../../../src/main/store/translations.ts';
import { DEFAULT_PIPELINES } from '../../../src/main/formats/registry.ts';
import { applyStep } from '../../../src/main/workbench/history/apply-step.ts';
import { addBranch, listBranches } from '../../../src/main/workbench/history/branches.ts';
import { listFunctions } from '../../../src/main/workbench/queries/functions.ts';
import { moveHead, listSteps } from '../../../src/main/workbench/history/steps.ts';
import { listMeasurements } from '../../../src/main/workbench/experiments/measure-step.ts';
import { listModules } from '../../../src/main/workbench/import/modules.ts';
import { listRemarks } from '../../../src/main/workbench/queries/remarks.ts';
import { selectProfile, listProfiles } from '../../../src/main/workbench/profiles/manage.ts';
import { describeProject } from '../../../src/main/workbench/projects/queries.ts';
import type { Workspace } from '../../../src/main/workbench/workspace.ts';
import { createTestDirectory } from '../../support/temporary.ts';
import { openWorkspace } from '../../support/workspace.ts';

const getFixturePath = (name: string) => join(ROOT, 'test/fixtures/workspaces', name);
const FULL_PAGE = { offset: 0, limit: 1000 };

function openFixture(format: number) {
  const file = join(createTestDirectory(), 'old.hotbench');
  writeFileSync(file, gunzipSync(readFileSync(getFixturePath(`format-${format}.hotbench.gz`))));
  return openWorkspace(file);
}

function* describeStep(workspace: Workspace, step: number, since?: number) {
  const revision = workspace.getRevision(step);
  const bytes = Buffer.concat([...revision.write()]);
  yield `    ${bytes.length} bytes, SHA-1 ${createHash('sha1').update(bytes).digest('hex')}`;
  for (const remark of listRemarks(workspace, { ...FULL_PAGE, step, since }).rows) {
    yield `    ${STORED_REMARK_KINDS[remark.kind]} in ${remark.function}: ${remark.code}`;
  }
  for (const { name } of revision.listFunctions()) {
    const links = selectTranslations(workspace.store, step, name).map(({ id, next }) => (next ? `${id}>${next}` : id));
    if (links.length > 0) yield `    translations of ${name}: ${links.join(' ')}`;
  }
}

/** Yields one line for each user-visible item in `workspace`. */
function* describeWorkspace(workspace: Workspace) {
  for (const { id: module, name, format, head, profileId, projectId } of listModules(workspace)) {
    yield `module ${module}: ${name}, ${format}, at step ${head} under run ${profileId}`;
    if (projectId !== null) {
      const { directory, commands, budgetSeconds, hasUnbuiltSteps, experiments } = describeProject(workspace, {
        project: projectId,
      });
      yield `  project: ${JSON.stringify([directory, commands, budgetSeconds, hasUnbuiltSteps])}`;
      for (const { id, result } of experiments) yield `  experiment ${id}: ${JSON.stringify(result)}`;
    }
    const steps = listSteps(workspace, { module });
    for (const [index, { id, request }] of steps.entries()) {
      yield `  step ${id}: ${request?.passes.join(',') ?? 'import'}`;
      yield* describeStep(workspace, id, steps[index - 1]?.id);
    }
    for (const branch of listBranches(workspace, { module })) {
      yield `  branch ${branch.name}: ${branch.steps.map(({ id }) => id).join(' ')}`;
    }
    for (const { step, baseline, roundCount, result } of listMeasurements(workspace, { module })) {
      yield `  step ${step} against ${baseline}, in ${roundCount} rounds: ${result}`;
    }
    for (const { id, name, note, match } of listProfiles(workspace, { module })) {
      yield `  run ${id}: ${[name, note, match?.status].filter(Boolean).join(', ')}`;
      selectProfile(workspace, { profile: id });
      const entries = listFunctions(workspace, { ...FULL_PAGE, step: head }).rows.map(
        (row) => `${row.name} ${row.entryCount}`,
      );
      yield `    entries: ${entries.sort().join(', ')}`;
    }
  }
}

const readSchema = ({ store }: Workspace) => store.selectColumn('SELECT sql FROM sqlite_schema ORDER BY name');

// If these fail after a change to the schema, see "Changing the format" in docs/workspace.md.
describe.for(MIGRATIONS.map((_, index) => index + 1))('a workspace of format %i', (format) => {
  it('opens with all of its data', async () => {
    const lines = [...describeWorkspace(openFixture(format)), ''];
    await expect(lines.join('\n')).toMatchFileSnapshot(getFixturePath(`format-${format}.txt`));
  });

  it('is migrated to the current schema', () => {
    const workspace = openFixture(format);
    expect(readSchema(workspace)).toEqual(readSchema(openWorkspace()));
    expect(workspace.store.selectColumn('PRAGMA user_version')).toEqual([MIGRATIONS.length]);
    expect(workspace.store.all('PRAGMA foreign_key_check')).toEqual([]);
  });

  it('accepts a new step in each module, with a new ID', () => {
    const workspace = openFixture(format);
    const [lastStepId] = workspace.store.selectColumn<number>('SELECT max(id) FROM steps');
    const addedStepIds = listModules(workspace).map(({ id: module, format }) => {
      moveHead(workspace, { step: listSteps(workspace, { module })[0].id });
      return applyStep(workspace, { module, request: { passes: [...DEFAULT_PIPELINES[format]] } }).id;
    });
    expect(addedStepIds).toEqual([lastStepId + 1, lastStepId + 2, lastStepId + 3]);
  });
});

it("shows a project's build only on the branch whose steps it built", () => {
  const workspace = openFixture(2);
  const [{ id: module, head }] = listModules(workspace);
  addBranch(workspace, { module, name: 'built', requests: [], parent: head });
  expect(listBranches(workspace, { module }).map(({ buildTiming }) => buildTiming?.ratio)).toEqual([
    undefined,
    undefined,
    0.75,
  ]);
});
