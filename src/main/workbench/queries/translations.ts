import type { Page } from '../../../shared/api/call.ts';
import type { Input } from '../../../shared/api/index.ts';
import type { ChainRow, TranslationMatch } from '../../../shared/api/translations.ts';
import {
  sumChainCounts,
  computeExpectedGuardTests,
  groupChains,
  computeHitFractions,
} from '../../core/analysis/chains.ts';
import { assertDefined } from '../../core/errors.ts';
import type { Translation } from '../../core/ir/translation.ts';
import { selectStepsChangingFunction } from '../../store/changes.ts';
import { selectPreviousStep } from '../../store/steps.ts';
import { selectTranslations, selectTranslationsById } from '../../store/translations.ts';
import { shortenSymbols } from '../../services/function-names.ts';
import { getPage } from './paging.ts';
import type { Workspace } from '../workspace.ts';
import { toNullableCount } from '../../core/analysis/counts.ts';

type ChainMember = Translation & { id: number };

interface ChainIndex {
  /** In listing order. */
  chains: ChainMember[][];
  /** Maps a translation's workspace ID to the index of its chain in `chains`. */
  chainIndexes: Map<number, number>;
}

export function listChains(workspace: Workspace, input: Input<'listChains'>): Page<ChainRow> {
  const { step, name } = input;
  const rankedChains = workspace.getOrCompute(step, ['ranked chains', name], () =>
    getChainIndex(workspace, step, name).chains.toSorted(
      (a, b) => Number(b.length > 1) - Number(a.length > 1) || (sumChainCounts(b) || 0) - (sumChainCounts(a) || 0),
    ),
  );
  const { totalCount, rows } = getPage(rankedChains, input);
  return { totalCount, rows: describeChains(workspace, step, name, rows) };
}

export function describeChain(workspace: Workspace, { step, name, member }: Input<'describeChain'>): ChainRow | null {
  const { chains, chainIndexes } = getChainIndex(workspace, step, name);
  const chainIndex = chainIndexes.get(member);
  return chainIndex === undefined ? null : describeChains(workspace, step, name, [chains[chainIndex]])[0];
}

export function findTranslations({ store }: Workspace, { step, id }: Input<'findTranslations'>): TranslationMatch[] {
  const workspaceId = /^t(\d+)$/i.exec(id.trim())?.[1];
  const ids = workspaceId ? { id: Number(workspaceId), localId: null } : { id: null, localId: id.trim() };
  return selectTranslationsById(store, step, ids).sort((a, b) => Number(b.live) - Number(a.live));
}

/** Translation IDs come from the store, and counts from the active profile. */
function getChainIndex(workspace: Workspace, step: number, name: string): ChainIndex {
  return workspace.getOrCompute(step, ['chains', name], () => {
    const ids = new Map(selectTranslations(workspace.store, step, name).map(({ localId, id }) => [localId, id]));
    const func = ids.size > 0 ? workspace.getFunctionWithCounts(step, name) : null;
    const members = (func ? workspace.getRevision(step).getTranslations(func) : []).map((translation) => ({
      ...translation,
      id: assertDefined(ids.get(translation.localId), 'stored translation'),
    }));
    const chains = groupChains(members);
    return {
      chains,
      chainIndexes: new Map(chains.flatMap((chain, chainIndex) => chain.map(({ id }) => [id, chainIndex] as const))),
    };
  });
}

function describeChains(workspace: Workspace, step: number, name: string, chains: ChainMember[][]): ChainRow[] {
  const rows = chains.map(toChainRow);
  for (const changingStep of selectStepsChangingFunction(workspace.store, step, name).reverse()) {
    if (rows.every(({ before }) => before)) break;
    const previousIndex = getChainIndex(workspace, selectPreviousStep(workspace.store, changingStep), name);
    rows.forEach((row, index) => (row.before ??= getPreviousState(chains[index], previousIndex, changingStep)));
  }
  return rows;
}

function toChainRow(chain: ChainMember[]): ChainRow {
  const hitFractions = computeHitFractions(chain);
  return {
    sourceKey: shortenSymbols(chain[0].sourceKey),
    members: chain.map(({ id, localId, guards, count, block }, index) => ({
      id,
      localId,
      guards: guards.map(shortenSymbols),
      count: toNullableCount(count),
      block: block.label,
      fraction: toNullableRatio(hitFractions[index]),
    })),
    hitCount: toNullableCount(sumChainCounts(chain)),
    guardTestsPerEntry: toNullableRatio(computeExpectedGuardTests(chain)),
    before: null,
  };
}

/** Returns null if `chain` is unchanged. Translations that were not yet chained are assumed to run in listing order. */
function getPreviousState(chain: ChainMember[], previousIndex: ChainIndex, step: number): ChainRow['before'] {
  const chainIndexes = [...new Set(chain.flatMap(({ id }) => previousIndex.chainIndexes.get(id) ?? []))].sort(
    (a, b) => a - b,
  );
  const members = chainIndexes.flatMap((chainIndex) => previousIndex.chains[chainIndex]);
  const isSame =
    chainIndexes.length === 1 &&
    members.length === chain.length &&
    members.every(({ id }, index) => id === chain[index].id);
  return isSame
    ? null
    : { step, members: members.length, guardTestsPerEntry: toNullableRatio(computeExpectedGuardTests(members)) };
}

function toNullableRatio(ratio: number): number | null {
  return Number.isNaN(ratio) ? null : ratio;
}
