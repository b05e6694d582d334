import type { StylesheetJson } from 'cytoscape';
import { RETRANSLATION_COLOR } from '../../../shared/graph-style.ts';
import { GRAPH_FONT_METRICS } from '../../../shared/graph.ts';

/** Resolves the CSS custom property `--name` to a colour, because Cytoscape's canvas cannot use CSS variables. */
export function resolveColorToken(name: string): string {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

export function createGraphStylesheet(): StylesheetJson {
  const rules = { ...createNodeRules(), ...createEdgeRules(), ...createStateRules() };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style })) as StylesheetJson;
}

type Rules = Record<string, Record<string, string | number>>;

function createNodeRules(): Rules {
  return {
    node: {
      shape: 'round-rectangle',
      'corner-radius': 4,
      'font-family': 'Menlo, Consolas, DejaVu Sans Mono, monospace',
      'font-size': GRAPH_FONT_METRICS.captionFontSize,
      'min-zoomed-font-size': 4,
      'text-valign': 'center',
      'overlay-opacity': 0,
      'z-index-compare': 'manual',
      'z-index': 2,
      color: resolveColorToken('text-muted'),
    },
    'node[label]': { label: 'data(label)' },
    'node[width]': { width: 'data(width)', height: 'data(height)' },
    '.box': {
      'background-color': 'data(fill)',
      'border-width': 1,
      'border-color': resolveColorToken('border-strong'),
      'font-size': GRAPH_FONT_METRICS.fontSize,
      'line-height': GRAPH_FONT_METRICS.lineHeight / GRAPH_FONT_METRICS.fontSize,
      'text-wrap': 'wrap',
      color: 'data(textColor)',
    },
    '.detailed': { 'text-justification': 'left', 'text-max-width': 1000 },
    '.group': { 'border-style': 'dashed', 'border-color': resolveColorToken('text-muted') },
    '.cluster': {
      'background-color': resolveColorToken('text-muted'),
      'background-opacity': 0.04,
      'border-width': 1,
      'border-color': resolveColorToken('border-strong'),
      'z-index': 0,
    },
    '.cluster.loop': {
      'background-color': resolveColorToken('accent'),
      'border-color': resolveColorToken('accent'),
      'border-opacity': 0.45,
    },
    '.caption': { 'text-outline-width': 1.5, 'text-outline-color': resolveColorToken('surface') },
    '.caption, .anchor': { width: 1, height: 1, 'background-opacity': 0, events: 'no' },
  };
}

function createEdgeRules(): Rules {
  const createColorRule = (color: string): Rules[string] => ({ 'line-color': color, 'target-arrow-color': color });
  return {
    edge: {
      width: 'data(width)',
      'curve-style': 'straight',
      'source-endpoint': 'data(start)',
      'target-endpoint': 'data(end)',
      'target-arrow-shape': 'triangle',
      'arrow-scale': 0.65,
      'overlay-opacity': 0,
      'z-index-compare': 'manual',
      'z-index': 1,
      ...createColorRule(resolveColorToken('graph-edge')),
    },
    'edge[weights]': {
      'curve-style': 'segments',
      'edge-distances': 'endpoints',
      'segment-weights': 'data(weights)',
      'segment-distances': 'data(distances)',
    },
    '.untaken': createColorRule(resolveColorToken('border-strong')),
    '.retranslation': {
      'line-style': 'dashed',
      'target-arrow-shape': 'vee',
      ...createColorRule(RETRANSLATION_COLOR),
    },
    'edge[mark]': createColorRule('data(mark)'),
  };
}

function createStateRules(): Rules {
  return {
    // The offset separates the diff outline from a fill of similar colour.
    '.box[mark]': { 'outline-width': 2, 'outline-offset': 3, 'outline-color': 'data(mark)' },
    '.caption[mark]': { color: 'data(mark)' },
    'node.removed': { 'outline-style': 'dashed', 'background-opacity': 0.55 },
    'edge.removed': { 'line-style': 'dotted' },
    '.faded': { opacity: 0.4 },
    'edge.incident': {
      opacity: 1,
      'z-index': 1.5,
      'underlay-color': resolveColorToken('accent'),
      'underlay-opacity': 0.3,
      'underlay-padding': 3,
    },
    '.selected': {
      opacity: 1,
      'underlay-color': resolveColorToken('accent'),
      'underlay-opacity': 0.55,
      'underlay-padding': 7,
    },
    'edge.selected': { 'underlay-padding': 4 },
    '.cursor': { 'border-width': 2, 'border-color': resolveColorToken('accent') },
  };
}
