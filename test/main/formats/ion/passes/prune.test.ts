import { describe, expect, it } from 'vitest';
import type { SnapshotJson } from '../../../../../src/main/formats/ion/ir/schema.ts';
import type { Remark } from '../../../../../src/shared/remark.ts';
import {
  readDumpJson,
  expectViewable,
  exportDump,
  openDump,
  ORDERS,
  OSR,
  makeIonDump,
  type DumpJson,
} from '../../../../support/ion.ts';
import { hasShared, getSharedPath } from '../../../../support/shared.ts';
import { runStep } from '../../../../../src/main/services/run-step.ts';

const getInstructions = (snapshot: SnapshotJson) => snapshot.mir.blocks.flatMap((block) => block.instructions);

function runPrune(dump: DumpJson) {
  const remarks: Remark[] = [];
  const result = exportDump(
    runStep(openDump(dump), { passes: ['prune'] }, { onRemark: (emittedRemark) => remarks.push(emittedRemark) }),
  );
  return { result, remarks };
}

/** Replaces instruction ids with indices, because the ids of new instructions differ from SpiderMonkey's. */
function normalizeSnapshot(snapshot: SnapshotJson) {
  const indexById = new Map(getInstructions(snapshot).map(({ id }, index) => [id, index]));
  return snapshot.mir.blocks.map(({ instructions, ...block }) => ({
    ...block,
    ptr: 0,
    instructions: instructions.map(({ opcode, inputs, uses, type, resumePoint }) => ({
      opcode: opcode.replace(/#(\d+)/g, (_, id) => `#${indexById.get(Number(id))}`),
      inputs: inputs.map((id) => indexById.get(id)),
      uses: uses.toSorted(),
      type,
      resumePoint,
    })),
  }));
}

function getImplicitlyUsedIds(snapshot: SnapshotJson) {
  return new Set(
    getInstructions(snapshot).flatMap(({ id, attributes }) => (attributes.includes('ImplicitlyUsed') ? id : [])),
  );
}

/** Returns the number of `ImplicitlyUsed` flags that `prune` sets and SpiderMonkey does not. */
function expectSpiderMonkeysResult(path: string) {
  const dump = readDumpJson(path);
  const { result, remarks } = runPrune(dump);
  expectViewable(result);
  let extraFlagCount = 0;
  let addedFlagCount = 0;
  dump.functions.forEach(({ passes: [before, expected] }, index) => {
    const actual = result.functions[index].passes[1];
    expect(normalizeSnapshot(actual)).toEqual(normalizeSnapshot(expected));
    expect([...getImplicitlyUsedIds(expected).difference(getImplicitlyUsedIds(actual))]).toEqual([]);
    extraFlagCount += getImplicitlyUsedIds(actual).size - getImplicitlyUsedIds(expected).size;
    addedFlagCount += getImplicitlyUsedIds(actual).difference(getImplicitlyUsedIds(before)).size;
  });
  expect(remarks.filter(({ code }) => code.startsWith('kept-'))).toHaveLength(addedFlagCount);
  return extraFlagCount;
}

describe('prune on ion.json', () => {
  it.each([ORDERS, OSR])("reproduces SpiderMonkey's next snapshot of %s", (path) => {
    expect(expectSpiderMonkeysResult(path)).toBeLessThanOrEqual(1);
  });

  it.skipIf(!hasShared)('matches SpiderMonkey on 130 compilations (needs ../shared)', () => {
    expect(expectSpiderMonkeysResult(getSharedPath('data/ion/pruning.ion.json.gz'))).toBeLessThanOrEqual(220);
  });

  it('is idempotent, including on fake loop predecessors', () => {
    const prunedModule = runStep(openDump(readDumpJson(OSR)), { passes: ['prune'] });
    expect(
      runStep(prunedModule, { passes: ['prune'] })
        .getChanges()
        .filter((change) => change.function),
    ).toEqual([]);
  });

  const getPreservedValues = (dump: DumpJson) =>
    runPrune(dump)
      .remarks.filter(({ code }) => code.startsWith('kept-'))
      .map(({ code, reason }) => `${code} ${reason.split(' ')[0]}`);

  const buildBailoutJoinDump = (...join: string[]) =>
    makeIonDump(
      { to: [1, 2], code: ['0 Constant 0x0', '1 Constant 0x1', '2 Test <- Constant#0'] },
      { to: [2], code: ['3 Bail', '4 Goto'] },
      { code: ['5 Phi <- Constant#0, Constant#1', ...join] },
    );

  it('preserves the phi input of a removed edge only if its phi is used', () => {
    expect(getPreservedValues(buildBailoutJoinDump('6 Return <- Phi#5'))).toEqual(['kept-phi-input Constant#1']);
    expect(getPreservedValues(buildBailoutJoinDump('6 Return <- Constant#0'))).toEqual([]);
  });

  it('treats a phi cycle as a use', () => {
    const dump = makeIonDump(
      { to: [1, 2], code: ['0 Constant 0x0', '1 Constant 0x1', '2 Test <- Constant#0'] },
      { to: [2], code: ['3 Bail', '4 Goto'] },
      { to: [3], code: ['5 Phi <- Constant#0, Constant#1', '6 Goto'] },
      { to: [4], attributes: ['loopheader'], code: ['7 Phi <- Phi#5, Phi#7', '8 Goto'] },
      { to: [3], attributes: ['backedge'], code: ['9 Goto'] },
    );
    expect(getPreservedValues(dump)).toEqual(['kept-phi-input Constant#1']);
  });

  const buildRemovedFrameDump = (terminator: string) =>
    makeIonDump(
      {
        to: [1],
        slots: [0, 1, 2, 3, 4, 5],
        code: [
          '0 Env',
          '1 Result',
          '2 Arguments',
          '3 Parameter THIS_SLOT',
          '4 Parameter 0',
          '5 Local',
          '6 Bail',
          '7 Goto',
        ],
      },
      { slots: [0, 1, 2, 3, 4, 5], code: [terminator] },
    );
  const OBSERVABLE_SLOT_REMARKS = ['Env#0', 'Arguments#2', 'Parameter#3', 'Parameter#4'].map(
    (name) => `kept-observable-slot ${name}`,
  );

  it("preserves the locals of a derived class's constructor, since one of them is `this`", () => {
    expect(getPreservedValues(buildRemovedFrameDump('8 CheckReturn'))).toEqual([
      ...OBSERVABLE_SLOT_REMARKS,
      'kept-observable-slot Local#5',
    ]);
  });
});
