import { describe, expect, it } from 'vitest';
import type { SnapshotJson } from '../../../../../src/main/formats/ion/ir/schema.ts';
import * as ion from '../../../../support/ion.ts';
import { hasShared, getSharedPath } from '../../../../support/shared.ts';
import { runStep } from '../../../../../src/main/services/run-step.ts';

const getInstructions = (snapshot: SnapshotJson) => snapshot.mir.blocks.flatMap((block) => block.instructions);

function simplifyBlocks(...blocks: ion.BlockSpec[]) {
  const result = ion.exportDump(runStep(ion.openDump(ion.makeIonDump(...blocks)), { passes: ['simplify'] }));
  ion.expectViewable(result);
  return result.functions[0].passes[1].mir.blocks.map(({ attributes, instructions }) => [
    ...attributes,
    ...instructions.map(({ opcode, attributes }) => opcode + (attributes.includes('ImplicitlyUsed') ? ' (kept)' : '')),
  ]);
}

/** Asserts idempotence and that required instructions remain. Returns the block counts before and after `simplify`. */
function expectValidSimplification(path: string, snapshot: string) {
  const module = ion.openDump(ion.readDumpText(path), { snapshot });
  const result = ion.exportDump(runStep(module, { passes: ['prune', 'simplify', 'simplify'] }));
  ion.expectViewable(result);
  const blockCounts = { before: 0, after: 0 };
  for (const { passes } of result.functions) {
    const [, before, after, afterSecondRun] = passes;
    expect(afterSecondRun).toEqual(after);
    blockCounts.before += before.mir.blocks.length;
    blockCounts.after += after.mir.blocks.length;
    const blockIds = new Set(after.mir.blocks.map(({ id }) => id));
    for (const block of after.mir.blocks) {
      for (const { resumePoint } of [block, ...block.instructions]) {
        if (resumePoint?.operands.includes('|')) expect(blockIds).toContain(resumePoint.caller);
      }
    }
    // Required instructions may be removed only together with their block, when a folded test makes it unreachable.
    const remainingIds = new Set(getInstructions(after).map(({ id }) => id));
    for (const { instructions } of before.mir.blocks) {
      const requiredInstructions = instructions.filter(
        ({ opcode, attributes, resumePoint }) =>
          !opcode.startsWith('Phi') &&
          (resumePoint || attributes.includes('Guard') || attributes.includes('ImplicitlyUsed')),
      );
      expect([0, requiredInstructions.length]).toContain(
        requiredInstructions.filter(({ id }) => remainingIds.has(id)).length,
      );
    }
  }
  return blockCounts;
}

describe('simplify on ion.json', () => {
  it('removes dead code except guards, flagged values and resume point operands', () => {
    const code = ['0 Constant 0x0 {Movable}', '1 Constant 0x1 {Movable}', '2 Not <- Constant#1 {Movable}'];
    const remainingCode = [
      '3 Not <- Constant#0 {Movable}',
      '4 Unbox {Movable Guard}',
      '5 Add {Movable ImplicitlyUsed}',
      '6 Store',
    ];
    expect(simplifyBlocks({ slots: [0], code: [...code, ...remainingCode, '7 Return'] })).toEqual([
      ['Constant 0x0 (kept)', 'Unbox', 'Add (kept)', 'Store', 'Return'],
    ]);
  });

  it('removes a test with equivalent arms, and keeps one whose phi inputs differ', () => {
    const simplifyDiamond = (secondInput: string) =>
      simplifyBlocks(
        { to: [1, 2], code: ['0 Parameter 0', '1 Parameter 1', '2 Test <- Parameter#0'] },
        { to: [3], code: ['3 Goto'] },
        { to: [3], code: ['4 Goto'] },
        { code: [`5 Phi <- Parameter#0, ${secondInput}`, '6 Return <- Phi#5'] },
      );
    expect(simplifyDiamond('Parameter#0')).toHaveLength(1);
    expect(simplifyDiamond('Parameter#1')).toHaveLength(4);
  });

  it('moves the backedge attribute to the merged block, and never merges it into the loop header', () => {
    expect(
      simplifyBlocks(
        { to: [1], code: ['0 Goto'] },
        { to: [2, 4], attributes: ['loopheader'], code: ['1 Load', '2 Test <- Load#1'] },
        { to: [3], code: ['3 Store', '4 Goto'] },
        { to: [1], attributes: ['backedge'], code: ['5 Goto'] },
        { to: [5], code: ['6 Goto'] },
        { to: [6], attributes: ['loopheader'], code: ['7 Goto'] },
        { to: [5], attributes: ['backedge'], code: ['8 Goto'] },
      ),
    ).toEqual([
      ['Goto'],
      ['loopheader', 'Load', 'Test <- Load#1'],
      ['backedge', 'Store', 'Goto'],
      ['Goto'],
      ['loopheader', 'Goto'],
      ['backedge', 'Goto'],
    ]);
  });

  it.each([ion.ORDERS, ion.OSR])('keeps %s valid from any snapshot', (path) => {
    for (const { name } of ion.readDumpJson(path).functions[0].passes) expectValidSimplification(path, name);
  });

  it.skipIf(!hasShared)('shrinks 130 pruned compilations (needs ../shared)', () => {
    const { before, after } = expectValidSimplification(getSharedPath('data/ion/pruning.ion.json.gz'), 'BuildSSA');
    expect(after).toBeLessThan(before * 0.95);
  });
});
