import type { Page } from '../../../shared/api/call.ts';
import type { Input } from '../../../shared/api/index.ts';
import type { RemarkRow } from '../../../shared/api/remarks.ts';
import type { Remark } from '../../../shared/remark.ts';
import { groupBy } from '../../core/group-by.ts';
import { selectRemarksThroughStep } from '../../store/remarks.ts';
import { selectPreviousStep, selectStepIdsThroughStep } from '../../store/steps.ts';
import { getShortName, shortenSymbols } from '../../services/function-names.ts';
import { getPage } from './paging.ts';
import { runPreview } from '../history/preview.ts';
import { getVersionFunction } from '../history/versions.ts';
import { findBlockCounterpart } from './block-counterparts.ts';
import { TextIndex } from './text-index.ts';
import type { Workspace } from '../workspace.ts';

const MAX_LISTED_FILES = 8;

export function listRemarks(workspace: Workspace, input: Input<'listRemarks'>): Page<RemarkRow> {
  const { step, request, since, isPreservedValue, function: name, block, kind, filter } = input;
  const allRemarks = workspace.getOrCompute(step, ['remarks', request], () => {
    const remarks = request
      ? runPreview(workspace, step, request).remarks.map((remark) => ({ ...remark, step }))
      : selectRemarksThroughStep(workspace.store, step);
    return remarks.sort((a, b) => b.step - a.step || (b.weight ?? 0) - (a.weight ?? 0));
  });
  const getSearchText = (row: Remark): string =>
    `${row.pass} ${row.function} ${row.code} ${row.reason}${row.block === undefined ? '' : ` block %${row.block}`}`;
  // The index contains mangled symbols, so search for each component of a qualified name separately.
  const words = filter?.replaceAll('::', ' ');
  const getMatchingRemarks = (): Readonly<typeof allRemarks> =>
    words
      ? workspace
          .getOrCompute(step, ['remark texts', request], () => new TextIndex(allRemarks, getSearchText))
          .findMatches(words)
      : allRemarks;
  const excludedSteps = since === undefined || request ? [] : selectStepIdsThroughStep(workspace.store, since);
  const rows = workspace.getOrCompute(
    step,
    ['remarks', request, since, isPreservedValue, name, block, kind, filter],
    () =>
      getMatchingRemarks().filter(
        (row) =>
          !excludedSteps.includes(row.step) &&
          (name === undefined || row.function === name) &&
          (kind === undefined || row.kind === kind) &&
          (block === undefined || isRemarkOnBlock(workspace, row, input)) &&
          (!isPreservedValue || isRemarkOnPreservedValue(workspace, row, input)),
      ),
  );
  const page = getPage(rows, input);
  return {
    totalCount: page.totalCount,
    rows: page.rows.map((row) => ({
      ...row,
      displayName: getShortName(row.function),
      reason: shortenSymbols(row.reason),
    })),
  };
}

function isRemarkOnBlock(
  workspace: Workspace,
  remark: Remark & { step: number },
  { step, request, block }: Input<'listRemarks'>,
): boolean {
  if (remark.block === block) return true;
  if (request || remark.block === undefined || block === undefined) return false;
  const inputStep = selectPreviousStep(workspace.store, remark.step);
  const hasMoved = (sourceStep: number, label: string, targetStep: number, expectedLabel?: string): boolean => {
    const counterpart = findBlockCounterpart(workspace, {
      step: targetStep,
      name: remark.function,
      sourceStep,
      block: label,
    });
    return counterpart?.relation === 'moved' && counterpart.label === expectedLabel;
  };
  // The first direction finds blocks that were merged into `block`, and the second the block that it is a copy of.
  return hasMoved(inputStep, remark.block, step, block) || hasMoved(step, block, inputStep, remark.block);
}

/** A later pass may have removed the value, with the code that contained it. */
function isRemarkOnPreservedValue(
  workspace: Workspace,
  remark: Remark,
  { step, request }: Input<'listRemarks'>,
): boolean {
  if (!remark.code.startsWith('kept-')) return false;
  const names = workspace.getOrCompute(step, ['preserved values', request, remark.function], () => {
    const func = getVersionFunction(workspace, { step, request }, remark.function);
    return new Set(func?.dialect.listPreservedValueNames?.(func));
  });
  return names.has(remark.reason.split(' ', 1)[0]);
}

export function listRemarkSourceFiles({ store }: Workspace, { step }: Input<'listRemarkSourceFiles'>): string[] {
  const files = selectRemarksThroughStep(store, step).flatMap(({ source }) => source?.file ?? []);
  const groups = [...groupBy(files, (file) => file).values()].sort((a, b) => b.length - a.length);
  return groups.slice(0, MAX_LISTED_FILES).map(([file]) => file);
}
