import { groupBy } from '../../../core/group-by.ts';
import { makeBlockDetail, makeListing, type BlockDetail, type ListedBlock, type Listing } from '../ir/listing.ts';
import { compareKeys, getFunctionName, getOffsetWithFlags } from '../ir/source-key.ts';
import type { TranslationRecord } from './records.ts';

/** The data on one profiling translation from each part of a dump. */
interface TranslationData {
  node?: ListedBlock;
  block?: BlockDetail;
  /** The block that it was merged into. */
  mergeTarget?: BlockDetail;
  record?: TranslationRecord;
}

type TranslationLookup = (key: string, id: number) => TranslationData;

/**
 * Cross-references the parts of a dump. Regions get arc weights from their TransCFG, and a TransCFG gets guards and
 * code from regions and records. Records that belong to no graph form one catalog per function.
 */
export function joinDump(listings: Listing[], records: TranslationRecord[]): Listing[] {
  const findTranslation = indexTranslations(listings, records);
  const hasRecordCounts = records.some((record) => record.id !== null && Boolean(record.weight));
  // If all translations are annotated, each TransCFG node is repeated as a separate region. Drop these duplicates.
  const graphs = listings.filter(
    ({ detail, blocks: [{ detail: entry }] }) =>
      detail.kind !== 'region' ||
      !detail.translation.endsWith('(Profile)') ||
      !findTranslation(entry.key, entry.id).node,
  );
  for (const graph of graphs)
    if (graph.detail.kind === 'region') assignRegionWeights(graph, findTranslation, hasRecordCounts);
  for (const graph of graphs) if (graph.detail.kind === 'cfg') populateCfgNodes(graph, findTranslation);

  const unmatchedRecords = records.filter(({ id, key, kind, hasRegion }) => {
    const { node, block, mergeTarget } = findTranslation(key, id ?? -1);
    return !hasRegion && kind !== 'Anchor' && kind !== 'Invalid' && (id === null || !(node ?? block ?? mergeTarget));
  });
  const numberedRecords = unmatchedRecords.map((record, i) => ({
    ...record,
    id: record.id ?? i,
    weight: hasRecordCounts || record.id === null ? record.weight : null,
  }));
  const byFunction = groupBy(numberedRecords, (record) => `${record.unit} ${record.function}`);
  return [...graphs, ...[...byFunction.values()].map(makeCatalog)];
}

function indexTranslations(listings: Listing[], records: TranslationRecord[]): TranslationLookup {
  const table = new Map<string, TranslationData>();
  const makeTableKey = (key: string, id: number): string => `${id} ${getFunctionName(key)}`;
  const getOrCreateEntry = (key: string, id: number): TranslationData => {
    const translationData = table.get(makeTableKey(key, id)) ?? {};
    table.set(makeTableKey(key, id), translationData);
    return translationData;
  };
  if (records.length === 0 && listings.every(({ detail }) => detail.kind === 'region')) return () => ({});
  for (const record of records) if (record.id !== null) getOrCreateEntry(record.key, record.id).record = record;
  for (const { detail, blocks } of listings) {
    for (const listedBlock of blocks) {
      const { key, profileId, merged } = listedBlock.detail;
      const translationData = getOrCreateEntry(key, profileId);
      if (detail.kind === 'cfg') translationData.node = listedBlock;
      else if (!translationData.block || translationData.block.merged.length > 0)
        translationData.block = listedBlock.detail;
      for (const id of merged) getOrCreateEntry(key, id).mergeTarget = listedBlock.detail;
    }
  }
  return (key, id) => (id < 0 ? {} : (table.get(makeTableKey(key, id)) ?? {}));
}

function assignRegionWeights({ blocks }: Listing, findTranslation: TranslationLookup, useRecords: boolean): void {
  // If all weights are 0, the region was printed without a profile or before it executed.
  const hasWeights = blocks.some(({ detail }) => Boolean(detail.weight));
  const getProfileIds = ({ profileId, merged }: BlockDetail): number[] => [profileId, ...merged];
  let blocksByProfileId: Map<number, BlockDetail> | undefined;
  for (const block of blocks) {
    const translationData = getProfileIds(block.detail).map((id) => findTranslation(block.detail.key, id));
    const counts = translationData.map(
      ({ node, record }) => node?.detail.weight ?? (useRecords ? record?.weight : null) ?? NaN,
    );
    const total = counts.reduce((sum, count) => sum + count);
    if (!hasWeights) block.detail = { ...block.detail, weight: Number.isNaN(total) ? null : total };
    if (!translationData[0].node) continue;

    blocksByProfileId ??= new Map(
      blocks.flatMap(({ detail }) => [detail.id, ...getProfileIds(detail)].map((id) => [id, detail] as const)),
    );
    const scale = total > 0 ? (block.detail.weight ?? total) / total : 1;
    const arcsByTargetId = new Map(block.arcs.map((arc) => [arc.to, arc]));
    const arcsBySourceKey = new Map(block.arcs.map((arc) => [blocksByProfileId?.get(arc.to)?.key, arc]));
    for (const { to, weight } of translationData.flatMap(({ node }) => node?.arcs ?? [])) {
      // In a chained region, a single arc carries the flow to all members of a chain.
      const target = blocksByProfileId.get(to);
      const arc = target && (arcsByTargetId.get(target.id) ?? arcsBySourceKey.get(target.key));
      if (arc && weight !== null) arc.weight = (arc.weight ?? 0) + Math.round(weight * scale);
    }
  }
}

function populateCfgNodes({ blocks }: Listing, findTranslation: TranslationLookup): void {
  // Regions, records and the TransCFG format the same source key differently. The region's format is canonical.
  const canonicalKeys = new Map<string, string>();
  const getNormalizedOffset = (key: string): string => getOffsetWithFlags(key).replace('t', '');
  const nodes = blocks.map((node) => {
    const { block, mergeTarget, record } = findTranslation(node.detail.key, node.detail.id);
    const key = (block ?? mergeTarget ?? record ?? node.detail).key;
    if (block ?? mergeTarget) canonicalKeys.set(getNormalizedOffset(key), key);
    // A merged block has wider guards than its original translation.
    const unmergedBlock = block?.merged.length === 0 ? block : undefined;
    return { node, key, block, guards: (unmergedBlock ?? record ?? block ?? mergeTarget)?.guards ?? null };
  });
  for (const { node, key, block, guards } of nodes) {
    if (!canonicalKeys.has(getNormalizedOffset(key))) canonicalKeys.set(getNormalizedOffset(key), key);
    const { id, span, weight, guessed } = node.detail;
    const fields = { ...block, profileId: id, guards, span, weight };
    node.detail = { ...makeBlockDetail(id, canonicalKeys.get(getNormalizedOffset(key)) ?? key, fields), guessed };
  }
}

/** Chains the `records` of the same kind and source key in creation order, which is the order HHVM tries them in. */
function makeCatalog(records: (TranslationRecord & { id: number })[]): Listing {
  const sortedRecords = records.toSorted((a, b) => compareKeys(a.key, b.key) || a.id - b.id);
  const chains = groupBy(sortedRecords, ({ kind, key }) => `${kind} ${key}`);
  const blocks = [...chains.values()].flatMap((chain) =>
    chain.map(({ id, key, guards, span, weight }, i) => ({
      detail: makeBlockDetail(id, key, { guards, span, weight }),
      arcs: [],
      next: chain.at(i + 1)?.id ?? null,
    })),
  );
  return makeListing('catalog', records[0].function, blocks);
}
