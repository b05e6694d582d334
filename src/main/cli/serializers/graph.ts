import type { GraphView } from '../../../shared/graph.ts';

interface NodeJson {
  id: string;
  count: number | null;
  estimated: boolean;
  time?: number;
  x: number;
  y: number;
  width: number;
  height: number;
}

interface EdgeJson {
  from: string;
  to: string;
  count: number | null;
  kind: 'flow' | 'retranslation';
  points: { x: number; y: number }[];
}

/** The output of `graph --format json`. */
interface GraphJson {
  nodes: NodeJson[];
  edges: EdgeJson[];
  unmappedTime?: number;
}

export function formatGraphJson(view: GraphView): string {
  const json: GraphJson = {
    nodes: view.nodes.map((node) => ({
      id: node.id,
      count: node.count,
      estimated: node.estimated,
      time: node.timeFraction,
      x: node.x,
      y: node.y,
      width: node.width,
      height: node.height,
    })),
    edges: view.edges.map((edge) => ({
      from: edge.from,
      to: edge.to,
      count: edge.count,
      kind: edge.kind,
      points: edge.points.map((point) => ({ x: point.x, y: point.y })),
    })),
    unmappedTime: view.time?.unmappedFraction,
  };
  return `${JSON.stringify(json)}\n`;
}
