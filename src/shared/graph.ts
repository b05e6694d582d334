export interface Point {
  x: number;
  y: number;
}

/** `x` and `y` are the centre; y increases downward. */
export interface Box extends Point {
  width: number;
  height: number;
}

export type DiffStatus = 'same' | 'changed' | 'added' | 'removed';

/** Why blocks were folded into one node. `distant` blocks exceed `maxNodes` or are off the hot path. */
export type GroupKind = 'cold' | 'distant' | 'unchanged' | 'loop' | 'region';

export interface Weighted {
  /** Execution count, or null if unknown. A group has the maximum count of its blocks. */
  count: number | null;
  /** In [0, 1], relative to the function's hottest block, or null if unknown. See `getHotnessColor`. */
  hotness: number | null;
}

/** Set only in a diff. An item's `count` is from the later revision, unless its `status` is `removed`. */
export interface DiffAttributes {
  status?: DiffStatus;
  before?: Weighted & { caption: string };
}

export interface GraphNode extends Box, Weighted, DiffAttributes {
  /** The block's label. A group has a stable ID that cannot collide with a label. */
  id: string;
  kind: 'block' | GroupKind;
  /** First text line, truncated to the node's width. */
  label: string;
  /** The lines below `label`: the figures of a loop that starts here, calls, conditions and time. */
  summary?: string[];
  /** The line below `summary`: the abbreviated count, or empty. */
  caption: string;
  estimated: boolean;
  /** The estimated fraction of the function's time, if it has a time profile. */
  timeFraction?: number;
  /** Labels of the blocks that the node represents. */
  blocks: string[];
  /** True if `GraphOptions.hotPath` is set and the node is not on the hot path. */
  offPath?: boolean;
  /** Truncated IR lines. Set only if `GraphOptions.lines` is positive. */
  lines?: string[];
}

/** Parallel edges of the same `kind` are merged into one. */
export interface GraphEdge extends Weighted, DiffAttributes {
  /** Stable, and distinct from all node IDs. */
  id: string;
  from: string;
  to: string;
  kind: 'flow' | 'retranslation';
  /** The labels of the blocks that it joins, unless it stands for edges between several. */
  blocks?: { from: string; to: string };
  /** Fraction of the total outgoing count of `from`, or null if unknown. */
  probability: number | null;
  /** True for an edge that points upward and closes a cycle. */
  isBackEdge: boolean;
  /** Orthogonal polyline from the bottom border of `from` to the top border of `to`, including both endpoints. */
  points: Point[];
  /** The edge's meaning and `probability`, or empty for an unconditional edge. */
  caption: string;
  /** Centre of the caption. */
  captionPosition: Point;
}

/** A rectangle that contains only nodes of one loop or region. A loop that other nodes interrupt has several. */
export interface GraphCluster extends Box {
  /** Also the ID of the group node that replaces the cluster when it is folded. */
  id: string;
  kind: 'loop' | 'region';
  /** Its name and figures. */
  label: string;
}

/** A foldable loop or region. It need not have a `GraphCluster`. */
export interface Foldable {
  id: string;
  kind: 'loop' | 'region';
  /** Label of the loop header or region entry block. */
  entry: string;
  blockCount: number;
}

export const COLOR_METRICS = ['count', 'time', 'time-per-execution'] as const;
export type ColorMetric = (typeof COLOR_METRICS)[number];

export interface GraphTime {
  /** What the nodes' `hotness` shows. */
  metric: ColorMetric;
  /** `time`, or the name of another event. */
  unit: string;
  /** The end of the colour scale of a time metric, with its unit. */
  maximum: string;
  /** The part of the function's time that belongs to no block. */
  unmappedFraction: number;
}

export interface GraphView {
  name: string;
  /** All coordinates lie in [0, `width`] × [0, `height`]. */
  width: number;
  height: number;
  /** Number of blocks in the function, including folded blocks. */
  blockCount: number;
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** Outermost first. */
  clusters: GraphCluster[];
  foldables: Foldable[];
  /** Set if the function has time samples. */
  time?: GraphTime;
}

export interface GraphOptions {
  /** Folds cold blocks and, in a diff, unchanged blocks far from any change. Default true. */
  foldCold?: boolean;
  /** Folds or dims blocks that are not on the hottest paths. Default false. */
  hotPath?: boolean;
  /** IDs of loops and regions to fold. */
  folded?: string[];
  /** IDs of cold, distant and unchanged groups to expand. */
  unfolded?: string[];
  /** Labels of blocks to exclude from those groups, such as the selected block. */
  reveal?: string[];
  /** Approximate node limit, met by folding the lowest-priority blocks. Default 400. */
  maxNodes?: number;
  /** Maximum number of IR lines per block. Default 0. */
  lines?: number;
  /** Default `count`, which also applies to a function without time samples. */
  color?: ColorMetric;
}

export interface GraphStats {
  blockCount: number;
  instructionCount: number;
  /** Expected execution count of conditional terminators, or null without a profile. */
  dynamicBranchCount: number | null;
}

/** Two revisions in one layout. Omitting `added` items gives the first, and omitting `removed` items the second. */
export interface GraphDiff extends GraphView {
  summary: { before: GraphStats; after: GraphStats; blocks: Record<DiffStatus, number> };
}

/** Monospace font metrics used to size nodes, in pixels. */
export const GRAPH_FONT_METRICS = {
  fontSize: 11,
  charWidth: 6.7,
  lineHeight: 14,
  padding: 8,
  captionFontSize: 9,
} as const;
