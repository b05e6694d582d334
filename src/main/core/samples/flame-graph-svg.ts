import {
  fitFrameLabel,
  FLAME_TEXT_COLOR,
  getChangeColor,
  getFrameColor,
  MIN_SATURATED_CHANGE,
  NEUTRAL_COLOR,
} from '../../../shared/flame-style.ts';
import { CATEGORY_TITLES, formatEventWeight, TIME_CATEGORIES } from '../../../shared/time.ts';
import { truncateEnd } from '../view/captions.ts';
import { escapeMarkup } from '../view/svg.ts';
import type { CallTree } from './call-tree.ts';
import { layoutFlameGraph, matchBaselineTotals } from './flame-graph.ts';
import type { FunctionOrigin } from './function-origins.ts';
import type { SampleEvent } from './profile.ts';

const WIDTH = 1200;
const MARGIN = 10;
const GRAPH_WIDTH = WIDTH - 2 * MARGIN;
const HEADER_HEIGHT = 56;
const ROW_HEIGHT = 17;
const CHARACTER_WIDTH = 6.7;
const DEFAULT_LIMITS = { minBoxWidth: 0.1, maxBoxCount: Infinity, maxDepth: Infinity, maxNameLength: Infinity };
const COMPACT_LIMITS = { minBoxWidth: 3, maxBoxCount: 1500, maxDepth: 60, maxNameLength: 200 };
const LEGEND_KEY_WIDTH = 120;

export interface FlameGraphOptions {
  title: string;
  event: SampleEvent;
  /** Colors each box by the change in its fraction of the total, relative to this tree. */
  baseline?: CallTree;
  /** Draws the root at the top. */
  isInverted?: boolean;
  /** For a report: omits narrow boxes, and bounds the size. */
  isCompact?: boolean;
  /** Determines the colour of each function. */
  origins: ReadonlyMap<string, FunctionOrigin>;
  /** For tooltips. */
  formatName(name: string): string;
  /** For labels. */
  shortenName(name: string): string;
}

/** Renders a self-contained SVG document without scripts. */
export function renderFlameGraph(tree: CallTree, options: FlameGraphOptions): string {
  const { title, event, baseline, isInverted, origins, formatName, shortenName } = options;
  const limits = options.isCompact ? COMPACT_LIMITS : DEFAULT_LIMITS;
  const boxes = layoutFlameGraph(tree, limits.minBoxWidth / GRAPH_WIDTH, 0, limits.maxBoxCount).filter(
    ({ depth }) => depth <= limits.maxDepth,
  );
  const maxDepth = boxes.reduce((max, { depth }) => Math.max(max, depth), 0);
  const height = HEADER_HEIGHT + (maxDepth + 1) * ROW_HEIGHT + MARGIN;
  const baselineTotals = baseline && matchBaselineTotals(tree, baseline);
  const getBaselineFraction = (node: number): number =>
    (baselineTotals && baselineTotals[node] / baselineTotals[0]) || 0;
  const maxChange = boxes.reduce(
    (max, { node, width }) => Math.max(max, Math.abs(width - getBaselineFraction(node))),
    MIN_SATURATED_CHANGE,
  );
  const formatWeight = (weight: number): string => `${weight.toLocaleString('en-US')} ${event.unit}`;
  const formatCost = (weight: number, fraction: number): string =>
    `${formatWeight(weight)}, ${(100 * fraction).toFixed(2)}%`;
  const names = [['all', 'all']];

  const elements = boxes.map(({ node, depth, x, width }) => {
    const symbol = tree.strings[tree.name[node]];
    const [name, shortName] = (names[tree.name[node]] ??= [
      truncateEnd(formatName(symbol), limits.maxNameLength),
      shortenName(symbol),
    ]);
    const comparison = baselineTotals
      ? `; baseline ${formatCost(baselineTotals[node], getBaselineFraction(node))}`
      : '';
    const fill = baselineTotals
      ? getChangeColor((width - getBaselineFraction(node)) / maxChange)
      : node === 0
        ? NEUTRAL_COLOR
        : getFrameColor(origins.get(symbol)?.category ?? 'own', name);
    const left = MARGIN + x * GRAPH_WIDTH;
    const top = HEADER_HEIGHT + (isInverted ? depth : maxDepth - depth) * ROW_HEIGHT;
    const label = fitFrameLabel(shortName, Math.floor((width * GRAPH_WIDTH - 6) / CHARACTER_WIDTH));
    return (
      `<g><title>${escapeMarkup(`${name} (${formatCost(tree.total[node], width)}${comparison})`)}</title>` +
      `<rect x="${left.toFixed(2)}" y="${top}" width="${(width * GRAPH_WIDTH).toFixed(2)}" height="${ROW_HEIGHT - 1}" rx="2" fill="${fill}"/>` +
      `${label && `<text x="${(left + 3).toFixed(2)}" y="${top + 12}">${escapeMarkup(label)}</text>`}</g>`
    );
  });
  const subtitle = [
    `${event.name}: ${formatEventWeight(tree.total[0], event)}.`,
    baseline &&
      `Baseline: ${formatEventWeight(baseline.total[0], event)}. Red has a larger fraction than there, blue a smaller one.`,
    tree.isEstimate && 'Stacks are estimated from the call graph.',
  ];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="monospace" font-size="11" fill="${FLAME_TEXT_COLOR}">`,
    `<title>${escapeMarkup(title)}</title>`,
    `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
    `<text x="${MARGIN}" y="24" font-family="sans-serif" font-size="15" font-weight="bold">${escapeMarkup(title)}</text>`,
    `<text x="${MARGIN}" y="42" font-family="sans-serif" font-size="12" fill="#57534e">${escapeMarkup(subtitle.filter(Boolean).join(' '))}</text>`,
    ...(baseline ? [] : renderLegend()),
    ...elements,
    '</svg>\n',
  ].join('\n');
}

function renderLegend(): string[] {
  return TIME_CATEGORIES.map((category, index) => {
    const left = WIDTH - MARGIN - (TIME_CATEGORIES.length - index) * LEGEND_KEY_WIDTH;
    return (
      `<circle cx="${left + 5}" cy="38" r="5" fill="${getFrameColor(category)}"/>` +
      `<text x="${left + 14}" y="42" font-family="sans-serif" font-size="12" fill="#57534e">${CATEGORY_TITLES[category]}</text>`
    );
  });
}
