import { execFileSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyStep } from '../../../../src/main/workbench/history/apply-step.ts';
import { listCalls } from '../../../../src/main/workbench/queries/calls.ts';
import { getRankedFunctions } from '../../../../src/main/workbench/queries/function-rows.ts';
import { listSteps } from '../../../../src/main/workbench/history/steps.ts';
import { getFunctionListing, getFunctionSource } from '../../../../src/main/workbench/queries/listings.ts';
import { getOverview } from '../../../../src/main/workbench/queries/overview.ts';
import { findOpportunities } from '../../../../src/main/workbench/queries/opportunities.ts';
import { findDefinition, searchSymbols } from '../../../../src/main/workbench/queries/search.ts';
import { createTestDirectory } from '../../../support/temporary.ts';
import { getSamplePath, createWorkspaceWith } from '../../../support/workspace.ts';

describe.each(['packets.ll', 'orders.ion.json.gz', 'shop.hhvm.txt'])('%s', (file) => {
  test('a listing maps each block to the lines that contain its instructions', async () => {
    const { workspace, importStep: step } = await createWorkspaceWith(getSamplePath(file));
    for (const { name } of getRankedFunctions(workspace, step)) {
      const func = workspace.getFunctionWithCounts(step, name)!;
      const { text, blocks } = getFunctionListing(workspace, { step, name })!;
      func.blocks.forEach((block, index) => {
        const blockLines = text.split('\n').slice(blocks[index].from - 1, blocks[index].to);
        if (index > 0) expect(blockLines[0]).toContain(block.label);
        if (blockLines.length > 1)
          expect(blockLines.join(' ').replace(/\s+/g, ' ')).toContain(
            func.dialect.formatInstruction(block.terminator).replace(/\s+/g, ' '),
          );
      });
    }
  });

  test('dry runs rank opportunities without saving a step', async () => {
    const { workspace, module, importStep: step } = await createWorkspaceWith(getSamplePath(file));
    const gains = findOpportunities(workspace, { step }).opportunities.map(({ gain }) => gain);
    expect(gains.length).toBeGreaterThan(0);
    expect(gains).toEqual(gains.toSorted((a, b) => b - a));
    expect(listSteps(workspace, { module })).toHaveLength(1);
  });
});

test('opportunities can be requested one pass at a time', async () => {
  const { workspace, importStep: step } = await createWorkspaceWith(getSamplePath('packets.ll'));
  const { opportunities, pendingPasses } = findOpportunities(workspace, { step, passCount: 1 });
  expect(opportunities.map(({ pass }) => pass)).toEqual(['chain']);
  expect(pendingPasses).toContain('chr');
  expect(findOpportunities(workspace, { step }).pendingPasses).toEqual([]);
});

test('direct and indirect calls are counted', async () => {
  const { workspace, importStep: step } = await createWorkspaceWith(getSamplePath('packets.ll'));
  const { callers, callees } = listCalls(workspace, { step, name: 'route' });
  expect(callers).toMatchObject([{ name: 'main', count: 2_000_000, siteCount: 1 }]);
  const handlers = callees.filter(({ indirect }) => indirect);
  expect(handlers.map(({ name }) => name)).toEqual(['on_data', 'on_ack', 'on_ping']);
  expect(handlers.reduce((sum, { count }) => sum + count!, 0)).toBe(2_000_000);
  expect(callees.find(({ name }) => name === 'note')).toMatchObject({ siteCount: 5, isDefined: true });
  expect(callees.find(({ name }) => name === 'fprintf')).toMatchObject({ count: 0, isDefined: false });
});

test('the weight of a block never exceeds that of its function', async () => {
  const { workspace, importStep: step } = await createWorkspaceWith(getSamplePath('packets.ll'));
  const { hottestFunctions, hottestBlocks } = getOverview(workspace, { step });
  expect(hottestBlocks).toHaveLength(5);
  for (const { name, fraction } of hottestBlocks)
    expect(fraction).toBeLessThanOrEqual(hottestFunctions.find((row) => row.name === name)!.fraction!);
});

test('an Ion operand resolves to its definition', async () => {
  const { workspace, importStep: step } = await createWorkspaceWith(getSamplePath('orders.ion.json.gz'));
  const name = 'orders.js:9';
  const { text, blocks } = getFunctionListing(workspace, { step, name })!;
  const operand = [...text.matchAll(/\w(#\d+)/g)].at(-1)![1];
  const line = text.split('\n').findIndex((candidate) => candidate.startsWith(`  ${operand} `)) + 1;
  const { label } = blocks.find(({ from, to }) => from <= line && line <= to)!;
  expect(findDefinition(workspace, { step, name, operand })).toMatchObject({ block: label, valueName: operand });
  expect(findDefinition(workspace, { step, name, operand: 'block 1' })).toMatchObject({
    block: '1',
    valueName: undefined,
  });
  expect(searchSymbols(workspace, { step, name, text: operand })[0].title).toBe(operand);
});

test('an HHVM block reference resolves to its block', async () => {
  const { workspace, importStep: step } = await createWorkspaceWith(getSamplePath('shop.hhvm.txt'));
  const findOperand = (operand: string) => findDefinition(workspace, { step, name: 'Cart::total', operand });
  for (const operand of ['"B104"', 't104']) expect(findOperand(operand)).toMatchObject({ block: '104' });
  for (const operand of ['"B999"', '"price"']) expect(findOperand(operand)).toBeNull();
});

test.each(['@digest', '@fprintf', '!290', '#0'])('the top-level entity %s resolves to its text', async (operand) => {
  const { workspace, importStep: step } = await createWorkspaceWith(getSamplePath('packets.ll'));
  expect(findDefinition(workspace, { step, name: 'route', operand })).toEqual({
    text: expect.stringContaining(operand),
  });
});

test('inlined code is attributed to both its source line and the call site', async () => {
  const { workspace, importStep: step } = await createWorkspaceWith(getSamplePath('packets.ll'));
  const { text, lines } = getFunctionSource(workspace, { step, name: 'receive', locatedPaths: [] })!;
  // `next_random` is inlined twice, and its second copy runs 4,995 times.
  for (const [code, count] of [
    ['state = state *', 2_004_995],
    ['r = next_random()', 2_000_000],
  ] as const) {
    const lineNumber = text!.split('\n').findIndex((line) => line.includes(code)) + 1;
    expect(lines.find(({ line }) => line === lineNumber)).toMatchObject({ count });
  }
});

test('a line keeps its count after chr folds its condition out of the fast path', async () => {
  const { workspace, module, importStep } = await createWorkspaceWith(getSamplePath('packets.ll'));
  const getCounts = (step: number) =>
    new Map(
      getFunctionSource(workspace, { step, name: 'route', locatedPaths: [] })!.lines.map(({ line, count }) => [
        line,
        count,
      ]),
    );
  const { id: step, appliedCount } = applyStep(workspace, { module, request: { passes: ['chr'], function: 'route' } });
  expect(appliedCount).toBeGreaterThan(0);
  expect(getCounts(step)).toEqual(getCounts(importStep));
});

test('only a regular file that the debug info references is read as source', async () => {
  const directory = createTestDirectory();
  copyFileSync(getSamplePath('packets.ll'), join(directory, 'packets.ll'));
  execFileSync('mkfifo', [join(directory, 'packets.c')]);
  const { workspace, importStep: step } = await createWorkspaceWith(join(directory, 'packets.ll'));
  const source = getFunctionSource(workspace, { step, name: 'route', file: 'packets.ll', locatedPaths: [] });
  expect(source).toMatchObject({ file: 'packets.c', text: null, path: join(directory, 'packets.c') });
});
