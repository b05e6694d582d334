import { DIFF_COLORS, getEdgeWidth, getHotnessColor, getHotnessTextColor } from '../../../shared/graph-style.ts';
import type { GraphEdge, GraphNode, GraphView } from '../../../shared/graph.ts';
import { getEdgeColor } from './svg.ts';

/** Formats `view` for Graphviz, with node positions, which `neato -n` uses and `dot` ignores. */
export function formatGraphDot(view: GraphView): string {
  return [
    `digraph ${quoteDotString(view.name)} {`,
    '  node [shape=box, style=filled, fontname=monospace, fontsize=11];',
    '  edge [fontname=monospace, fontsize=9];',
    view.nodes.map((node) => `  ${quoteDotString(node.id)} [${formatNodeAttributes(node, view.height)}];`),
    view.edges.map(
      (edge) => `  ${quoteDotString(edge.from)} -> ${quoteDotString(edge.to)} [${formatEdgeAttributes(edge)}];`,
    ),
    '}\n',
  ]
    .flat()
    .join('\n');
}

function escapeDotString(text: string): string {
  return text.replace(/["\\]/g, '\\$&').replace(/\p{Cc}/gu, ' ');
}

function quoteDotString(text: string): string {
  return `"${escapeDotString(text)}"`;
}

/** Graphviz expands entities in labels. */
function escapeLabel(text: string): string {
  return escapeDotString(text).replaceAll('&', '&amp;');
}

function formatNodeAttributes(node: GraphNode, height: number): string {
  const heading = [node.label, ...(node.summary ?? []), node.caption]
    .filter(Boolean)
    .map((line) => `${escapeLabel(line)}\\n`);
  const code = (node.lines ?? []).map((line) => `${escapeLabel(line)}\\l`);
  const attributes = [
    `label="${heading.concat(code).join('')}"`,
    `fillcolor="${getHotnessColor(node.hotness)}"`,
    `fontcolor="${getHotnessTextColor(node.hotness)}"`,
    `pos="${node.x},${height - node.y}"`,
  ];
  if (node.kind !== 'block') attributes.push('style="filled,rounded,dashed"');
  if (node.status && node.status !== 'same') attributes.push(`color="${DIFF_COLORS[node.status]}"`, 'penwidth=2.5');
  return attributes.join(', ');
}

function formatEdgeAttributes(edge: GraphEdge): string {
  const attributes = [`color="${getEdgeColor(edge)}"`, `penwidth=${getEdgeWidth(edge.hotness).toFixed(1)}`];
  if (edge.caption) attributes.push(`label=${quoteDotString(edge.caption)}`);
  if (edge.kind === 'retranslation') attributes.push('style=dashed');
  else if (edge.status === 'removed') attributes.push('style=dotted');
  return attributes.join(', ');
}
