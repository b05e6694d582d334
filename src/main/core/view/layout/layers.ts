import type { Loop, LoopForest } from '../../analysis/loops.ts';
import { computeReversePostorder } from '../../analysis/order.ts';
import type { Block } from '../../ir/block.ts';
import type { Edge } from '../../ir/edge.ts';
import type { Func } from '../../ir/function.ts';
import { findDisplayLoops } from '../loops.ts';

export interface Layers {
  /** All blocks, sorted by layer. */
  order: Block[];
  /** Indexed by block ID. Every edge except a back edge points to a later layer. */
  layerByBlockId: Int32Array;
  layerCount: number;
  /** Maps each forward loop exit edge to the lowest block of the outermost loop that it exits. */
  loopBottoms: Map<Edge, Block>;
}

/** Longest-path layering with each loop's exits below the entire loop. Every block must be reachable from an entry. */
export function assignLayers(func: Func): Layers {
  const { dependents, inDegrees, exitedLoops, getLoopEnd } = findConstraints(func);
  const { blockIdLimit } = func;
  const layerByBlockId = new Int32Array(inDegrees.length);
  // Maps a block vertex to that block, and a loop-end vertex to the lowest block of the loop.
  const blockByVertex = new Array<Block>(inDegrees.length);
  for (const block of func.blocks) blockByVertex[block.id] = block;

  const worklist = func.blocks.map((block) => block.id).filter((id) => inDegrees[id] === 0);
  for (const vertex of worklist) {
    for (const next of dependents[vertex]) {
      const isLoopEnd = next >= blockIdLimit;
      if (isLoopEnd && isLower(blockByVertex[vertex], blockByVertex[next], layerByBlockId))
        blockByVertex[next] = blockByVertex[vertex];
      layerByBlockId[next] = Math.max(layerByBlockId[next], layerByBlockId[vertex] + (isLoopEnd ? 0 : 1));
      if (--inDegrees[next] === 0) worklist.push(next);
    }
  }
  const order = func.blocks.toSorted((a, b) => layerByBlockId[a.id] - layerByBlockId[b.id]);
  const loopBottoms = new Map<Edge, Block>();
  for (const [edge, loop] of exitedLoops) loopBottoms.set(edge, blockByVertex[getLoopEnd(loop)]);
  return { order, layerByBlockId, layerCount: layerByBlockId[order[order.length - 1].id] + 1, loopBottoms };
}

/** Returns the number of layers that `edge` descends. */
export function getLayerSpan(edge: Edge, layerByBlockId: Int32Array): number {
  return layerByBlockId[edge.to.id] - layerByBlockId[edge.from.id];
}

function isLower(block: Block, other: Block | undefined, layerByBlockId: Int32Array): boolean {
  return !other || (layerByBlockId[block.id] - layerByBlockId[other.id] || block.count - other.count) > 0;
}

/** A DAG of ordering constraints. Its vertices are the block IDs, followed by one loop-end vertex per loop. */
interface Constraints {
  dependents: number[][];
  inDegrees: Int32Array;
  exitedLoops: Map<Edge, Loop>;
  getLoopEnd(loop: Loop): number;
}

function findConstraints(func: Func): Constraints {
  const forest = findDisplayLoops(func);
  const position = new Int32Array(func.blockIdLimit);
  // The DFS starts at the last entry, which therefore determines the back edges.
  computeReversePostorder(func, func.entries.reverse()).forEach((block, index) => (position[block.id] = index));
  const loopEnds = new Int32Array(func.blockIdLimit);
  forest.loops.forEach((loop, index) => (loopEnds[loop.header.id] = func.blockIdLimit + index));
  const getLoopEnd = (loop: Loop): number => loopEnds[loop.header.id];

  const inDegrees = new Int32Array(func.blockIdLimit + forest.loops.length);
  const dependents = Array.from(inDegrees, (): number[] => []);
  const exitedLoops = new Map<Edge, Loop>();
  const addConstraint = (first: number, second: number): void => {
    dependents[first].push(second);
    inDegrees[second]++;
  };
  for (const loop of forest.loops) {
    for (const block of loop.directBlocks) addConstraint(block.id, getLoopEnd(loop));
    if (loop.parent) addConstraint(getLoopEnd(loop), getLoopEnd(loop.parent));
  }
  for (const block of func.blocks) {
    for (const edge of block.successors) {
      if (position[edge.to.id] <= position[block.id]) continue;
      const exitedLoop = findOutermostExitedLoop(edge, forest);
      if (exitedLoop) exitedLoops.set(edge, exitedLoop);
      addConstraint(exitedLoop ? getLoopEnd(exitedLoop) : block.id, edge.to.id);
    }
  }
  return { dependents, inDegrees, exitedLoops, getLoopEnd };
}

function findOutermostExitedLoop(edge: Edge, forest: LoopForest): Loop | null {
  let enclosingLoop = forest.getInnermostLoop(edge.to);
  if (enclosingLoop?.header === edge.to) enclosingLoop = enclosingLoop.parent;
  let exitedLoop: Loop | null = null;
  for (let loop = forest.getInnermostLoop(edge.from); loop && loop !== enclosingLoop; loop = loop.parent)
    exitedLoop = loop;
  return exitedLoop;
}
