import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { openModule } from '../../../../../src/main/formats/registry.ts';
import type { StepRequest } from '../../../../../src/shared/pass-description.ts';
import type { Remark } from '../../../../../src/shared/remark.ts';
import { verifyIr } from '../../../../support/llvm.ts';
import { getSamplePath } from '../../../../support/workspace.ts';
import { runStep } from '../../../../../src/main/services/run-step.ts';

const packets = openModule({ name: 'packets.ll', bytes: readFileSync(getSamplePath('packets.ll')) });

function collectAppliedRemarks(request: StepRequest) {
  const remarks: Remark[] = [];
  const result = runStep(packets, { function: 'route', ...request }, { onRemark: (remark) => remarks.push(remark) });
  verifyIr(Buffer.concat([...result.write()]).toString());
  return remarks.filter(({ kind }) => kind === 'applied');
}

it('merges only the conditions in the selected blocks', () => {
  expect(collectAppliedRemarks({ passes: ['chr'], blocks: ['34', '37', '38'] })).toMatchObject([
    { reason: expect.stringContaining('(in 34, 38)') },
  ]);
});

it('prunes only the edges that leave the selected blocks', () => {
  const remarks = collectAppliedRemarks({ passes: ['prune'], blocks: ['1'], settings: { 'prune.threshold': 0.1 } });
  expect(remarks.filter(({ reason }) => reason.startsWith('The edge'))).toMatchObject([{ block: '1' }]);
});

it('promotes a call only if its block is selected', () => {
  const [{ function: name, block }] = collectAppliedRemarks({ passes: ['chain'], function: undefined });
  const otherLabels = packets.load(name).blocks.flatMap(({ label }) => (label === block ? [] : label));
  expect(collectAppliedRemarks({ passes: ['chain'], function: name, blocks: [block!] })).not.toEqual([]);
  expect(collectAppliedRemarks({ passes: ['chain'], function: name, blocks: otherLabels })).toEqual([]);
});

it('rejects an unsupported or invalid block selection', () => {
  expect(() => collectAppliedRemarks({ passes: ['simplify'], blocks: ['1'] })).toThrow(/cannot be limited/);
  expect(() => collectAppliedRemarks({ passes: ['chr'], blocks: ['absent'] })).toThrow(/no block "absent"/);
  expect(() => collectAppliedRemarks({ passes: ['chr'], blocks: ['1'], function: undefined })).toThrow(/--function/);
});
