import {
  DIFF_COLORS,
  getEdgeWidth,
  getHotnessColor,
  getHotnessTextColor,
  RETRANSLATION_COLOR,
} from '../../../shared/graph-style.ts';
import { GRAPH_FONT_METRICS } from '../../../shared/graph.ts';
import type { Box, GraphEdge, GraphNode, GraphCluster, GraphView, Point } from '../../../shared/graph.ts';
import { formatTimeNote } from './time-colors.ts';

const CORNER_RADIUS = 6;
const FONT = "ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const STATUS_SYMBOLS = { added: '+', removed: '−', changed: '~' };

/** The SVG has no IDs, stylesheets or links, so several can be embedded in one page without conflicts. */
export function formatGraphSvg(view: GraphView): string {
  const note = view.time ? formatTimeNote(view.time) : '';
  const noteWidth = Math.ceil(note.length * GRAPH_FONT_METRICS.charWidth);
  const [width, height] = [Math.max(view.width, noteWidth), view.height + (note ? GRAPH_FONT_METRICS.lineHeight : 0)];
  const edgesByHotness = view.edges.toSorted((a, b) => (a.hotness ?? 0) - (b.hotness ?? 0));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" ` +
      `role="img" font-family="${FONT}" font-size="${GRAPH_FONT_METRICS.fontSize}" text-anchor="middle">`,
    `<title>${escapeMarkup(view.name)}</title>`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    view.clusters.map(drawCluster),
    edgesByHotness.map(drawEdge),
    view.nodes.map(drawNode),
    `<g font-size="${GRAPH_FONT_METRICS.captionFontSize}" fill="#4a5463">`,
    view.edges
      .filter((edge) => edge.caption)
      .map(({ caption, captionPosition }) => drawTextElement(caption, captionPosition)),
    note ? drawTextElement(note, { x: width / 2, y: view.height }) : [],
    '</g></svg>\n',
  ]
    .flat()
    .join('\n');
}

/** Escapes `value` for XML or HTML. Replaces control characters, which XML forbids even as character references. */
export function escapeMarkup(value: string): string {
  return value
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[^\P{Cc}\n\t]|[\ufffe\uffff]/gu, '\ufffd');
}

function drawTextElement(content: string, { x, y }: Point, attributes = ''): string {
  return `<text x="${x}" y="${y + 3.5}"${attributes}>${escapeMarkup(content)}</text>`;
}

function drawRectangle({ x, y, width, height }: Box, attributes: string): string {
  return `<rect x="${x - width / 2}" y="${y - height / 2}" width="${width}" height="${height}" ${attributes}/>`;
}

function drawCluster(cluster: GraphCluster): string {
  const styleAttributes =
    cluster.kind === 'loop'
      ? 'fill="#3f7fbf" fill-opacity=".04" stroke="#9dbbdb"'
      : 'fill="#64748b" fill-opacity=".02" stroke="#c5ccd6" stroke-dasharray="3 3"';
  return `<g><title>${escapeMarkup(cluster.label)}</title>${drawRectangle(cluster, `rx="9" ${styleAttributes}`)}</g>`;
}

/** Shared with the DOT writer. */
export function getEdgeColor({ status = 'same', kind, count }: GraphEdge): string {
  if (status !== 'same') return DIFF_COLORS[status];
  if (kind === 'retranslation') return RETRANSLATION_COLOR;
  return count === 0 ? '#b4bcc8' : '#566173';
}

function drawEdge(edge: GraphEdge): string {
  const color = getEdgeColor(edge);
  const width = Math.round(getEdgeWidth(edge.hotness) * 10) / 10;
  const dashes = edge.kind === 'retranslation' ? '7 4' : edge.status === 'removed' ? '3 3' : '';
  const tip = edge.points[edge.points.length - 1];
  const arrowHalfWidth = Math.round(2.5 + width * 0.7);
  const line = edge.points.with(-1, { x: tip.x, y: tip.y - 6 });
  return (
    `<path d="${formatRoundedPath(line)}" fill="none" stroke="${color}" stroke-width="${width}"` +
    `${dashes && ` stroke-dasharray="${dashes}"`}/><path d="M${tip.x} ${tip.y}l${-arrowHalfWidth} -8h${2 * arrowHalfWidth}z" fill="${color}"/>`
  );
}

function formatRoundedPath(points: Point[]): string {
  const pathCommands = points.map((point, index) => {
    const [previous, next] = [points[index - 1], points[index + 1]];
    if (!previous || !next) return `${previous ? 'L' : 'M'}${point.x} ${point.y}`;
    const getDistance = (other: Point): number => Math.abs(other.x - point.x) + Math.abs(other.y - point.y);
    const radius = Math.min(CORNER_RADIUS, getDistance(previous) / 2, getDistance(next) / 2);
    const formatPointToward = ({ x, y }: Point): string =>
      `${point.x + Math.sign(x - point.x) * radius} ${point.y + Math.sign(y - point.y) * radius}`;
    return `L${formatPointToward(previous)}Q${point.x} ${point.y} ${formatPointToward(next)}`;
  });
  return pathCommands.join('');
}

function drawNode(node: GraphNode): string {
  const { kind, hotness, status = 'same' } = node;
  const border =
    status === 'same' ? 'stroke="#14181f" stroke-opacity=".35"' : `stroke="${DIFF_COLORS[status]}" stroke-width="2.5"`;
  const cornerAttributes = kind === 'block' ? 'rx="4"' : 'rx="12" stroke-dasharray="4 2"';
  const title = `${kind === 'block' ? node.id : node.label}${node.caption && `: ${node.caption}`}`;
  return (
    `<g fill="${getHotnessTextColor(hotness)}"><title>${escapeMarkup(title)}</title>` +
    drawRectangle(node, `${cornerAttributes} fill="${getHotnessColor(hotness)}" ${border}`) +
    drawNodeText(node) +
    (status === 'same' ? '' : drawBadge(node, status)) +
    '</g>'
  );
}

function drawNodeText({ x, y, width, height, label, summary = [], caption, lines = [] }: GraphNode): string {
  const { lineHeight, padding } = GRAPH_FONT_METRICS;
  const getRowY = (row: number): number => y - height / 2 + padding / 2 + (row + 0.5) * lineHeight;
  const centeredLines = summary.concat(caption || []);
  const firstLine = 1 + centeredLines.length;
  const left = x - width / 2 + padding;
  return (
    drawTextElement(label, { x, y: getRowY(0) }, ' font-weight="600"') +
    centeredLines.map((line, row) => drawTextElement(line, { x, y: getRowY(1 + row) })).join('') +
    lines
      .map((line, row) => drawTextElement(line, { x: left, y: getRowY(firstLine + row) }, ' text-anchor="start"'))
      .join('')
  );
}

/** Shows `status` as a symbol, so that it is not conveyed by colour alone. */
function drawBadge(node: GraphNode, status: keyof typeof STATUS_SYMBOLS): string {
  const corner = { x: node.x + node.width / 2, y: node.y - node.height / 2 };
  return (
    `<circle cx="${corner.x}" cy="${corner.y}" r="7" fill="${DIFF_COLORS[status]}" stroke="#fff"/>` +
    drawTextElement(STATUS_SYMBOLS[status], corner, ' fill="#fff" font-weight="700"')
  );
}
