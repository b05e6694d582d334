import type { Box, GraphEdge, GraphNode, GraphView, Point } from '../../src/shared/graph.ts';

/** Returns every layout invariant that `view` violates. Uses brute force, to share no code with the layout. */
export function findGeometryViolations(view: GraphView): string[] {
  const violations: string[] = [];
  const nodes = new Map(view.nodes.map((node) => [node.id, node]));
  const frame = { x: view.width / 2, y: view.height / 2, width: view.width, height: view.height };
  view.nodes.forEach((node, index) => {
    if (!isEnclosing(frame, node)) violations.push(`${node.id} is out of bounds`);
    const overlappingNode = view.nodes.find(
      (candidate, candidateIndex) => candidateIndex > index && hasOverlap(node, candidate),
    );
    if (overlappingNode) violations.push(`${node.id} overlaps ${overlappingNode.id}`);
  });
  for (const edge of view.edges) {
    if (!isOnBorder(edge.points[0], nodes.get(edge.from), 1))
      violations.push(`${edge.id} does not start on its source node`);
    if (!isOnBorder(edge.points[edge.points.length - 1], nodes.get(edge.to), -1))
      violations.push(`${edge.id} does not end on its target node`);
    for (const segment of getSegments(edge)) {
      if (segment.width > 0 === segment.height > 0) violations.push(`${edge.id} has a diagonal or zero-length segment`);
      if (!isEnclosing(frame, segment)) violations.push(`${edge.id} is out of bounds`);
      const intersectedNode = view.nodes.find((node) => hasOverlap(node, segment));
      if (intersectedNode) violations.push(`${edge.id} intersects ${intersectedNode.id}`);
    }
  }
  return violations.concat(findFalseJunctions(view.edges));
}

export function hasOverlap(a: Box, b: Box): boolean {
  return Math.abs(a.x - b.x) * 2 < a.width + b.width && Math.abs(a.y - b.y) * 2 < a.height + b.height;
}

function isEnclosing(outer: Box, inner: Box): boolean {
  return (
    Math.abs(outer.x - inner.x) * 2 <= outer.width - inner.width &&
    Math.abs(outer.y - inner.y) * 2 <= outer.height - inner.height
  );
}

function isOnBorder(point: Point, node: GraphNode | undefined, side: number): boolean {
  return !!node && point.y === node.y + (side * node.height) / 2 && Math.abs(point.x - node.x) * 2 < node.width;
}

function getSegments({ points }: GraphEdge): Box[] {
  return points.slice(1).map((end, index) => {
    const start = points[index];
    const size = { width: Math.abs(end.x - start.x), height: Math.abs(end.y - start.y) };
    return { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2, ...size };
  });
}

/** Collinear segments may overlap only if their edges share a source or a target. */
function findFalseJunctions(edges: GraphEdge[]): string[] {
  const violations: string[] = [];
  const lines = new Map<string, { edge: GraphEdge; segment: Box }[]>();
  for (const edge of edges) {
    for (const { x, y, width, height } of getSegments(edge)) {
      const key = width === 0 ? `x${x}` : `y${y}`;
      const segment = { x, y, width: width || 1, height: height || 1 };
      const collinearSegments = lines.get(key) ?? [];
      const overlapping = collinearSegments.find(
        (other) => other.edge.from !== edge.from && other.edge.to !== edge.to && hasOverlap(other.segment, segment),
      );
      if (overlapping) violations.push(`${edge.id} overlaps ${overlapping.edge.id}`);
      collinearSegments.push({ edge, segment });
      lines.set(key, collinearSegments);
    }
  }
  return violations;
}
