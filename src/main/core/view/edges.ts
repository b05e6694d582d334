import { GRAPH_FONT_METRICS, type GraphEdge } from '../../../shared/graph.ts';
import { assertDefined } from '../errors.ts';
import type { Block } from '../ir/block.ts';
import type { Edge } from '../ir/edge.ts';
import { formatShortPercent, truncateEnd } from './captions.ts';
import type { BlockGroup } from './collapse.ts';
import type { Layout } from './layout/layout.ts';
import { sumCounts, type LayoutGraph } from './layout-graph.ts';
import type { PreviousState, GraphInput } from './graph-input.ts';
import { formatEdgeMissRate } from './probe-notes.ts';
import { mergeDiffStatuses, computeHotness } from './weights.ts';

const CAPTION_CHAR_WIDTH = 0.61 * GRAPH_FONT_METRICS.captionFontSize;
/** The layout leaves room for this many characters beside an edge. A longer caption extends away from it. */
const BASE_CAPTION_LENGTH = 4;
const MAX_MEANING_LENGTH = 14;

/** The counts of a node's outgoing edges in one revision; null for an edge that is absent from that revision. */
type EdgeCounts = (number | null)[];

/** A caption is the edge's meaning and probability, or with `formatCount` its count. */
export function createEdges(
  input: GraphInput,
  layoutGraph: LayoutGraph,
  layout: Layout,
  maxCount: number,
  formatCount?: (count: number) => string,
): GraphEdge[] {
  const edges = layoutGraph.func.blocks.flatMap((node) => {
    const meanings =
      input.details && !input.previousStates
        ? describeSuccessors(layoutGraph.groups[node.id])
        : new Map<Edge, string>();
    return createOutgoingEdges(node, input, layoutGraph, layout, maxCount).map((edge, index) => {
      const bundle = layoutGraph.originalEdges.get(node.successors[index]) ?? [];
      const meaning =
        node.successors.length > 1 ? joinMeanings(bundle.map((member) => meanings.get(member) ?? '')) : '';
      const missRate = meaning && bundle.length === 1 ? formatEdgeMissRate(bundle[0]) : '';
      const caption =
        formatCount?.(edge.count ?? 0) ?? `${meaning} ${edge.caption}`.trim() + (missRate && `, ${missRate}`);
      const { captionSide, captionPosition } = assertDefined(
        layout.lines.get(node.successors[index]),
        'line of an edge',
      );
      const shift = Math.round((Math.max(caption.length - BASE_CAPTION_LENGTH, 0) * CAPTION_CHAR_WIDTH) / 2);
      const halfWidth = Math.ceil((caption.length * CAPTION_CHAR_WIDTH) / 2);
      const x = Math.min(Math.max(captionPosition.x + captionSide * shift, halfWidth), layout.width - halfWidth);
      const [{ from, to }] = bundle;
      const isSingle = bundle.every((member) => member.from === from && member.to === to);
      const blocks = isSingle ? { from: from.label, to: to.label } : undefined;
      return { ...edge, blocks, caption, captionPosition: { ...captionPosition, x } };
    });
  });
  removeOverlappingCaptions(edges);
  return edges;
}

function describeSuccessors({ kind, blocks: [{ successors, func }] }: BlockGroup): Map<Edge, string> {
  const edges = kind === 'block' ? successors : [];
  return new Map(edges.map((edge, index) => [edge, func?.dialect.describeEdge?.(edge, index) ?? '']));
}

/** Such as `case 1,2`, or `12 cases` if the list is too long. */
function joinMeanings(meanings: string[]): string {
  if (meanings.length === 1 || meanings[0] === 'default') return truncateEnd(meanings[0], MAX_MEANING_LENGTH);
  if (!meanings.every((meaning) => meaning.startsWith('case '))) return '';
  const list = meanings.join().replaceAll(',case ', ',');
  return list.length <= MAX_MEANING_LENGTH ? list : `${meanings.length} cases`;
}

function createOutgoingEdges(
  node: Block,
  { previousStates }: GraphInput,
  layoutGraph: LayoutGraph,
  layout: Layout,
  maxCount: number,
): GraphEdge[] {
  const bundles = node.successors.map((edge) =>
    assertDefined(layoutGraph.originalEdges.get(edge), 'members of an edge'),
  );
  const getPreviousState = (edge: Edge): PreviousState =>
    assertDefined(previousStates?.get(edge), 'previous state of an edge');
  const sumCountsOrNull = (items: { count: number }[]): number | null => (items.length > 0 ? sumCounts(items) : null);
  const currentCounts = bundles.map((bundle) =>
    sumCountsOrNull(bundle.filter((edge) => previousStates?.get(edge)?.status !== 'removed')),
  );
  const previousCounts = previousStates
    ? bundles.map((bundle) => sumCountsOrNull(bundle.map(getPreviousState).filter((state) => state.status !== 'added')))
    : [];
  const [currentProbabilities, previousProbabilities] = [currentCounts, previousCounts].map((counts) =>
    computeProbabilities(counts, hasAlternativeSuccessors(layoutGraph.groups[node.id])),
  );

  return node.successors.map((edge, index) => {
    const { points, isBackEdge, captionPosition } = assertDefined(layout.lines.get(edge), 'line of an edge');
    const graphEdge: GraphEdge = {
      id: `[${edge.kind}] ${JSON.stringify([node.name, edge.to.name])}`,
      from: node.name,
      to: edge.to.name,
      kind: edge.kind,
      ...computeHotness(currentCounts[index] ?? previousCounts[index] ?? NaN, maxCount),
      ...(currentCounts[index] === null ? previousProbabilities : currentProbabilities)[index],
      points,
      isBackEdge,
      captionPosition,
    };
    if (previousStates)
      graphEdge.status = mergeDiffStatuses(bundles[index].map((member) => getPreviousState(member).status));
    const previousCount = previousCounts[index] ?? null;
    if (previousCount !== null)
      graphEdge.before = { ...computeHotness(previousCount, maxCount), caption: previousProbabilities[index].caption };
    return graphEdge;
  });
}

/** The outgoing edges of a group of unrelated blocks are not alternatives, so they have no branch probability. */
function hasAlternativeSuccessors({ kind }: BlockGroup): boolean {
  return kind === 'block' || kind === 'loop' || kind === 'region';
}

function computeProbabilities(counts: EdgeCounts, hasCaptions: boolean): Pick<GraphEdge, 'probability' | 'caption'>[] {
  const knownCounts = counts.filter((count) => count !== null);
  const total = knownCounts.reduce((sum, count) => sum + count, 0);
  return counts.map((count) => {
    const probability = count !== null && total > 0 ? count / total : null;
    return {
      probability,
      caption: hasCaptions && probability !== null && knownCounts.length > 1 ? formatShortPercent(probability) : '',
    };
  });
}

function getCaptionWidth({ caption }: GraphEdge): number {
  return (Math.max(caption.length, BASE_CAPTION_LENGTH) + 1) * CAPTION_CHAR_WIDTH;
}

/** Where two captions overlap, removes the caption of the colder edge. */
function removeOverlappingCaptions(edges: GraphEdge[]): void {
  const captionedEdges = edges.filter((edge) => edge.caption || edge.before?.caption);
  captionedEdges.sort((a, b) => a.captionPosition.y - b.captionPosition.y || a.captionPosition.x - b.captionPosition.x);
  let previousEdge: GraphEdge | undefined;
  for (const edge of captionedEdges) {
    if (
      previousEdge?.captionPosition.y !== edge.captionPosition.y ||
      edge.captionPosition.x - previousEdge.captionPosition.x >=
        (getCaptionWidth(edge) + getCaptionWidth(previousEdge)) / 2
    ) {
      previousEdge = edge;
      continue;
    }
    const colderEdge = (edge.count ?? 0) > (previousEdge.count ?? 0) ? previousEdge : edge;
    if (colderEdge === previousEdge) previousEdge = edge;
    colderEdge.caption = '';
    if (colderEdge.before) colderEdge.before.caption = '';
  }
}
