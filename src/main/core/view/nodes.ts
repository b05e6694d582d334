import { GRAPH_FONT_METRICS, type GraphNode } from '../../../shared/graph.ts';
import { assertDefined } from '../errors.ts';
import { truncateEnd, truncateMiddle, formatShortCount } from './captions.ts';
import type { BlockGroup } from './collapse.ts';
import type { GraphInput } from './graph-input.ts';
import { MAX_LABEL_LENGTH, type StructureName } from './structure-names.ts';
import { getStructureId } from './structures.ts';
import { mergeDiffStatuses, computeHotness } from './weights.ts';

const MAX_LINE_LENGTH = 56;
/** In characters. Enough for any count, so that a node's size does not depend on the profile. */
const MIN_TEXT_LENGTH = 7;

/** Creates a node with its text. `resizeToText` and the layout assign its box later. */
export function createNode(
  group: BlockGroup,
  input: GraphInput,
  maxCount: number,
  maxLines: number,
  structureNames: Map<string, StructureName>,
): GraphNode {
  const { id, kind, blocks } = group;
  const estimated = blocks.some((block) => block.estimated);
  const formatCaption = (count: number): string => {
    if (input.func.isSampled) return `${kind === 'block' || count === 0 ? '' : '≤'}${formatShortCount(count)} samples`;
    const countText = Number.isNaN(count) ? '' : `${estimated ? '~' : ''}${formatShortCount(count)}`;
    if (kind === 'loop' || kind === 'region') return `${blocks.length} blocks${countText && ` · ×${countText}`}`;
    if (kind === 'block') return countText && `×${countText}`;
    return countText && `${count === 0 ? '×' : '≤'}${countText}`;
  };
  const count = getMaximum(blocks.map((block) => block.count));
  const node: GraphNode = {
    id,
    kind,
    ...formatTitle(group, input, structureNames, maxLines > 0),
    caption: formatCaption(count),
    ...computeHotness(count, maxCount),
    estimated,
    blocks: blocks.map((block) => block.label),
    x: 0,
    y: 0,
    width: 0,
    height: 0,
  };
  if (kind === 'block' && maxLines > 0) {
    const lines = input.getLines(blocks[0]).map((line) => input.func.dialect.syntax.omitAnnotations?.(line) ?? line);
    node.lines = truncateLines(lines, maxLines);
  }
  if (input.previousStates) {
    const previousStates = blocks.map((block) =>
      assertDefined(input.previousStates?.get(block), 'previous state of a block'),
    );
    node.status = mergeDiffStatuses(previousStates.map(({ status }) => status));
    const previousCounts = previousStates.filter(({ status }) => status !== 'added').map((state) => state.count);
    if (previousCounts.length > 0)
      node.before = {
        ...computeHotness(getMaximum(previousCounts), maxCount),
        caption: formatCaption(getMaximum(previousCounts)),
      };
  }
  return node;
}

function getMaximum(counts: number[]): number {
  return counts.reduce((a, b) => Math.max(a, b));
}

/** With `showsCode`, the instructions replace the summary of the calls and the condition. */
function formatTitle(
  { id, kind, blocks }: BlockGroup,
  { details }: GraphInput,
  structureNames: Map<string, StructureName>,
  showsCode: boolean,
): Pick<GraphNode, 'label' | 'summary'> {
  if (kind === 'cold' || kind === 'unchanged') return { label: `${blocks.length} ${kind} blocks` };
  if (kind === 'distant') return { label: `${blocks.length} more blocks` };
  if (kind !== 'block') {
    const { name, figures } = assertDefined(structureNames.get(id), 'name of a loop or region');
    return { label: name, summary: figures };
  }
  const label = truncateMiddle(blocks[0].label, MAX_LABEL_LENGTH);
  if (!details) return { label };
  const { location, summary } = details.getTitle(blocks[0]);
  const loopFigures = structureNames.get(getStructureId('loop', blocks[0]))?.figures ?? [];
  return {
    label: location ? `${location} · ${label}` : label,
    summary: loopFigures.map((figure) => `loop: ${figure}`).concat(showsCode ? [] : summary),
  };
}

/** Truncates `lines` to `maxLines`, but preserves the terminator, which explains the outgoing edges. */
function truncateLines(lines: string[], maxLines: number): string[] {
  const leadingLineCount = Math.max(maxLines - 2, 0);
  const selectedLines =
    lines.length <= maxLines
      ? lines
      : lines.slice(0, leadingLineCount).concat(`… ${lines.length - leadingLineCount - 1} more`, lines.slice(-1));
  return selectedLines.slice(-maxLines).map((line) => truncateEnd(line.trim().replace(/\s+/g, ' '), MAX_LINE_LENGTH));
}

export function resizeToText(node: GraphNode): void {
  const { charWidth, lineHeight, padding } = GRAPH_FONT_METRICS;
  const { label, caption, before, summary = [], lines = [] } = node;
  const captionLength = Math.max(caption.length, before?.caption.length ?? 0);
  const length = summary
    .concat(lines)
    .reduce((maxLength, line) => Math.max(maxLength, line.length), Math.max(label.length, captionLength));
  node.width = 2 * Math.ceil((Math.max(length, MIN_TEXT_LENGTH) * charWidth) / 2 + padding);
  node.height = (1 + summary.length + Math.sign(captionLength) + lines.length) * lineHeight + padding;
}
