import { startRenderer, waitUntilIdle } from '../support/renderer.ts';
import { expect, it } from 'vitest';
import { findOpportunities } from '../../src/main/workbench/queries/opportunities.ts';
import { diffTexts } from '../../src/main/workbench/queries/diffs.ts';
import { getFunctionListing } from '../../src/main/workbench/queries/listings.ts';
import { listRemarks } from '../../src/main/workbench/queries/remarks.ts';
import { listSnapshots } from '../../src/main/workbench/queries/snapshots.ts';
import { restoreUiState } from '../../src/renderer/app/restore-ui-state.ts';
import { findBlockOffsets } from '../../src/renderer/features/diff/block-offsets.ts';
import { useFolding } from '../../src/renderer/features/graph/use-folding.ts';
import { usePasses } from '../../src/renderer/features/passes/passes.ts';
import { useRemarks } from '../../src/renderer/features/remarks/remarks.ts';
import { runCommand } from '../../src/renderer/state/commands.ts';
import { useModules } from '../../src/renderer/state/modules.ts';
import { useNavigation } from '../../src/renderer/state/navigation.ts';
import { useSelection } from '../../src/renderer/state/selection.ts';
import { createWorkspaceWith, getSamplePath } from '../support/workspace.ts';

const FULL_PAGE = { offset: 0, limit: 1000 };

async function openSample(name = 'packets.ll') {
  const fixture = await createWorkspaceWith(getSamplePath(name));
  startRenderer(fixture.workspace);
  await restoreUiState();
  const stores = { modules: useModules(), selection: useSelection(), passes: usePasses(), remarks: useRemarks() };
  stores.modules.currentId = fixture.module;
  await waitUntilIdle();
  const getListing = (step: number, name: string) => getFunctionListing(fixture.workspace, { step, name })!;
  const getBlockText = (step: number, name: string, label: string) => {
    const { text, blocks } = getListing(step, name);
    const { from, to } = blocks.find((block) => block.label === label)!;
    return text
      .split('\n')
      .slice(from - 1, to)
      .join('\n');
  };
  return { ...fixture, ...stores, getListing, getBlockText };
}

it('follows every block through a step to its code, and back to the same block after an undo', async () => {
  const { importStep, head, modules, selection, passes, getListing, getBlockText } = await openSample();
  await passes.applyStep({ passes: ['chr', 'prune', 'simplify'], function: 'route' });
  for (const { label } of getListing(importStep, 'route').blocks) {
    selection.selectFunction('route', { step: importStep, label });
    await waitUntilIdle();
    expect(selection.block?.step).toBe(head());
    const definitions = getBlockText(importStep, 'route', label).match(/%\S+ = (load|call)/g) ?? [];
    const text = getBlockText(head(), 'route', selection.block!.label);
    if (definitions.length > 0 && selection.anchorCounterpart!.relation !== 'nearest')
      expect(
        definitions.some((definition) => text.includes(definition)),
        label,
      ).toBe(true);
  }
  const prunedStep = head();
  selection.block = { step: importStep, label: '13' };
  await waitUntilIdle();
  expect(selection.anchorCounterpart).toEqual({ label: 'bailout', relation: 'nearest' });

  const importedLabels = getListing(importStep, 'route').blocks.map(({ label }) => label);
  const copy = getListing(head(), 'route').blocks.findLast(
    ({ label }) => importedLabels.includes(label.split('.').at(-1)!) && label.includes('.'),
  )!;
  selection.block = { step: head(), label: copy.label };
  await modules.moveHead(importStep);
  await waitUntilIdle();
  expect(selection.block).toEqual({ step: importStep, label: copy.label.split('.').at(-1) });
  expect(selection.anchorCounterpart?.relation).toBe('moved');
  await modules.moveHead(prunedStep);
  expect(selection.block).toEqual({ step: prunedStep, label: copy.label });
});

it('leads from a remark to its block, and from that block or its label to the remark', async () => {
  const { workspace, importStep, head, selection, passes, remarks } = await openSample();
  await passes.applyStep({ passes: ['chain', 'chr'], function: 'route' });
  const input = { ...FULL_PAGE, step: head() };
  const rows = listRemarks(workspace, input).rows.filter(({ block }) => block !== undefined);
  expect(rows.length).toBeGreaterThan(0);
  for (const remark of rows) {
    selection.selectFunction(remark.function, { step: importStep, label: remark.block! });
    await waitUntilIdle();
    expect(remarks.blockRemarks.data?.rows).toContainEqual(remark);
    expect(listRemarks(workspace, { ...input, filter: `%${remark.block}` }).rows).toContainEqual(remark);
  }
});

it('finds every block in the text diff, including an entry block without a label', async () => {
  const { workspace, importStep, head, passes, getListing } = await openSample();
  await passes.applyStep({ passes: ['chr'], function: 'route' });
  const diff = diffTexts(workspace, { before: { step: importStep }, after: { step: head() }, name: 'route' });
  const [entry, ...others] = getListing(head(), 'route').blocks;
  expect(findBlockOffsets(diff, entry.label)?.after).toBe(0);
  for (const { label } of others)
    expect(diff.after.startsWith(`${label}:`, findBlockOffsets(diff, label)!.after)).toBe(true);
});

it.for([{}, { 'chr.bias': 1 }])(
  'previews each row of the overview as listed, with the options %j',
  async (settings) => {
    const { workspace, importStep: step, passes, remarks } = await openSample();
    passes.settings = settings;
    const { opportunities, missedRemarks } = findOpportunities(workspace, { step, settings });
    expect(Math.min(opportunities.length, missedRemarks.length)).toBeGreaterThan(0);
    for (const { name, pass, appliedCount } of opportunities) {
      passes.previewStep({ passes: [pass], function: name });
      await waitUntilIdle();
      expect(passes.outcome.data).toMatchObject({ hasChanges: true, appliedCount });
    }
    for (const row of missedRemarks.filter(({ block }) => block !== undefined)) {
      remarks.previewRemark(row);
      await waitUntilIdle();
      expect(remarks.blockRemarks.data?.rows.map(({ reason }) => reason)).toContain(row.reason);
    }
  },
);

it('lists as preserved only the values that the result contains', async () => {
  const { workspace, importStep, head, passes, getListing } = await openSample('orders.ion.json.gz');
  await passes.applyStep({ passes: ['prune', 'simplify'] });
  const input = { ...FULL_PAGE, step: head(), since: importStep };
  const allRows = listRemarks(workspace, input).rows.filter(({ code }) => code.startsWith('kept-'));
  const isInResult = ({ function: name, reason }: (typeof allRows)[number]) =>
    new RegExp(`^ +${/#\d+/.exec(reason)![0]} .*ImplicitlyUsed`, 'm').test(getListing(head(), name).text);
  const { rows } = listRemarks(workspace, { ...input, isPreservedValue: true });
  expect(rows).toEqual(allRows.filter(isInResult));
  expect(rows.length).toBeGreaterThan(0);
  expect(rows.length).toBeLessThan(allRows.length);
});

it('marks a snapshot as changed exactly if its diff is not empty', async () => {
  const { workspace, importStep: step, selection } = await openSample('orders.ion.json.gz');
  const name = selection.functionName!;
  const snapshots = listSnapshots(workspace, { step, name }).slice(1);
  const hasHunks = (snapshot: number) =>
    diffTexts(workspace, { name, before: { step, snapshot }, after: { step, snapshot: snapshot + 1 } }).hunks.length >
    0;
  expect(snapshots.map(({ changed }) => changed)).toEqual(snapshots.map((_, index) => hasHunks(index)));
});

it('goes back past a function that an undo has removed', async () => {
  const { workspace, importStep, head, modules, selection, passes } = await openSample('packets.ll');
  const navigation = useNavigation();
  const listNames = (step: number) =>
    workspace
      .getRevision(step)
      .listFunctions()
      .map(({ name }) => name);
  await passes.applyStep({ passes: ['prune', 'outline'] });
  const addedName = listNames(head()).find((name) => !listNames(importStep).includes(name))!;
  for (const name of ['main', addedName]) {
    navigation.goTo({ function: name });
    await waitUntilIdle();
  }
  expect(selection.summary.data?.name).toBe(addedName);
  await modules.moveHead(importStep);
  await waitUntilIdle();
  expect(selection.functionName).not.toBe('main');
  runCommand('back');
  await waitUntilIdle();
  expect(selection.functionName).toBe('main');
});

it("keeps a graph's options and folds when its view is created again, also after a restart", async () => {
  const { workspace } = await openSample();
  const folding = useFolding(() => 'route');
  folding.hotPath = true;
  folding.fold({ id: 'loop 1' });
  await waitUntilIdle();
  startRenderer(workspace);
  await restoreUiState();
  expect(useFolding(() => 'route').options).toMatchObject({ hotPath: true, folded: ['loop 1'] });
  expect(useFolding(() => 'main').options).toMatchObject({ hotPath: true, folded: [] });
  expect(useFolding(() => 'route', 'diff').options).toMatchObject({ hotPath: false, folded: [] });
  await waitUntilIdle();
});
