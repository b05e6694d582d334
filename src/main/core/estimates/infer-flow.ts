import { computeReversePostorder } from '../analysis/order.ts';
import { groupBy } from '../group-by.ts';
import type { Block } from '../ir/block.ts';
import type { Edge } from '../ir/edge.ts';
import type { Func } from '../ir/function.ts';
import { LaplacianSolver } from './laplacian.ts';

/** The number of samples that the prior probabilities of a branch are worth. */
const BRANCH_PRIOR_SAMPLES = 1;
/** Keeps every count positive where there is no branch. It does not change the optimum. */
const JUMP_PRIOR_SAMPLES = 1e-3;
/** The assumed probability of leaving an infinite loop, as `exit` and `longjmp` do. */
const ABNORMAL_EXIT_PROBABILITY = 1e-3;
const MIN_RELATIVE_CURVATURE = 1e-3;
/** The fraction of a flow that one iteration may remove. */
const MAX_DECREASE = 0.9;
const MAX_ITERATIONS = 200;
const TOLERANCE = 1e-4;

/** A noisy measurement of the sum of the counts of `members`. A block or edge may be listed repeatedly. */
export interface Observation {
  members: (Block | Edge)[];
  count: number;
  /** The measurement is a Poisson variable with the mean `exposure` × the true sum. */
  exposure: number;
}

/** Node 0 joins the exits to the entry. Each block is an arc between two nodes of its own. */
interface Arc {
  from: number;
  to: number;
  /** For an arc that leaves a block: the arc of the block, else -1. */
  source: number;
  priorSamples: number;
}

/**
 * Returns the most probable counts of the reachable blocks and edges of `func` that conserve flow, given
 * `observations` and the prior edge weights of `getPriorWeight`. Where samples are few the prior dominates, so a block
 * without samples does not get a count of 0. Returns null if the CFG is too dense or a count overflows.
 */
export function inferFlow(
  func: Func,
  observations: readonly Observation[],
  getPriorWeight: (edge: Edge) => number,
): Map<Block | Edge, number> | null {
  const blocks = computeReversePostorder(func);
  const { arcs, arcIndexes } = buildNetwork(blocks, getPriorWeight);
  const nodeCount = 2 * blocks.length + 1;
  const solver = LaplacianSolver.create(nodeCount, arcs);
  if (!solver) return null;
  const terms = observations
    .map((observation) => ({
      ...observation,
      members: observation.members.flatMap((member) => arcIndexes.get(member) ?? []),
    }))
    .filter(({ members }) => members.length > 0);
  const flows = maximizeLikelihood(arcs, nodeCount, terms, solver);
  if (!flows.every(Number.isFinite)) return null;
  return new Map(Array.from(arcIndexes, ([member, arc]) => [member, flows[arc]]));
}

function buildNetwork(
  blocks: readonly Block[],
  getPriorWeight: (edge: Edge) => number,
): { arcs: Arc[]; arcIndexes: Map<Block | Edge, number> } {
  const arcs = blocks.map((_, index): Arc => ({ from: 2 * index + 1, to: 2 * index + 2, source: -1, priorSamples: 0 }));
  const arcIndexes = new Map<Block | Edge, number>(blocks.map((block, index) => [block, index]));
  const terminatingBlocks = new Set(blocks.filter(({ successors }) => successors.length === 0));
  for (const block of terminatingBlocks) for (const { from } of block.predecessors) terminatingBlocks.add(from);
  blocks.forEach((block, source) => {
    const { successors } = block;
    const from = arcs[source].to;
    const priorSamples = successors.length > 1 ? BRANCH_PRIOR_SAMPLES : JUMP_PRIOR_SAMPLES;
    const weights = successors.map(getPriorWeight);
    const totalWeight = weights.reduce((a, b) => a + b, 0);
    successors.forEach((edge, index) => {
      const to = arcs[arcIndexes.get(edge.to) as number].from;
      arcIndexes.set(edge, arcs.length);
      arcs.push({ from, to, source, priorSamples: (priorSamples * weights[index]) / totalWeight });
    });
    if (successors.length === 0) arcs.push({ from, to: 0, source, priorSamples });
    else if (!terminatingBlocks.has(block))
      arcs.push({ from, to: 0, source, priorSamples: priorSamples * ABNORMAL_EXIT_PROBABILITY });
  });
  arcs.push({ from: 0, to: 1, source: -1, priorSamples: 0 });
  return { arcs, arcIndexes };
}

/**
 * Each iteration divides the samples of a term among its arcs in proportion to their flows (expectation maximization),
 * and takes a Newton step on the sum of `exposure × flow − samples × log(flow)` under flow conservation. As in a
 * primal-dual method, the curvature includes the arc's price in the previous step, which keeps the steps long.
 */
function maximizeLikelihood(
  arcs: readonly Arc[],
  nodeCount: number,
  terms: readonly { members: number[]; count: number; exposure: number }[],
  solver: LaplacianSolver,
): Float64Array {
  const [samples, exposures, conductances, baseExposures, prices] = Array.from(
    { length: 5 },
    () => new Float64Array(arcs.length),
  );
  const flows = createPositiveCirculation(arcs, nodeCount);
  let [totalSamples, totalExposure, expectedSamples] = [0, 0, 0];
  for (const { members, count, exposure } of terms) {
    for (const arc of members) baseExposures[arc] += exposure;
    totalSamples += count * exposure;
    totalExposure += members.length * exposure;
    for (const arc of members) expectedSamples += flows[arc] * exposure;
  }
  if (!(totalSamples > 0)) return flows.fill(0);
  const meanExposure = totalExposure / arcs.length;
  flows.forEach((flow, arc) => (flows[arc] = (flow * totalSamples) / expectedSamples));
  for (let iteration = 0, maxChange = Infinity; iteration < MAX_ITERATIONS && maxChange > TOLERANCE; iteration++) {
    exposures.set(baseExposures);
    arcs.forEach(({ source, priorSamples }, arc) => {
      samples[arc] = priorSamples;
      // The prior is on the ratio of an edge's flow to its block's, whose logarithm is linearized here.
      if (source >= 0) exposures[source] += priorSamples / flows[source];
    });
    for (const { members, count, exposure } of terms) {
      let totalFlow = 0;
      for (const arc of members) totalFlow += flows[arc];
      for (const arc of members) samples[arc] += (count * exposure * flows[arc]) / totalFlow;
    }
    const supply = new Float64Array(nodeCount);
    const targets = flows.map((flow, arc) => {
      const density = samples[arc] / flow;
      conductances[arc] = flow / Math.max(density, prices[arc], exposures[arc], MIN_RELATIVE_CURVATURE * meanExposure);
      const target = flow + conductances[arc] * (density - exposures[arc]);
      supply[arcs[arc].from] -= target;
      supply[arcs[arc].to] += target;
      return target;
    });
    const potentials = solver.solve(conductances, supply);
    maxChange = 0;
    let stepLength = 1;
    const steps = flows.map((flow, arc) => {
      const tension = potentials[arcs[arc].from] - potentials[arcs[arc].to];
      const step = targets[arc] + conductances[arc] * tension - flow;
      prices[arc] = exposures[arc] - tension;
      maxChange = Math.max(maxChange, Math.abs(step) / (flow + 1));
      if (step < 0) stepLength = Math.min(stepLength, (-MAX_DECREASE * flow) / step);
      return step;
    });
    steps.forEach((step, arc) => (flows[arc] += stepLength * step));
  }
  return flows;
}

/** Sends one unit over each arc, along shortest paths from node 0 to its tail and from its head back to node 0. */
function createPositiveCirculation(arcs: readonly Arc[], nodeCount: number): Float64Array {
  const flows = new Float64Array(arcs.length).fill(1);
  for (const [near, far] of [
    ['from', 'to'],
    ['to', 'from'],
  ] as const) {
    const arcsByNode = groupBy(arcs.keys(), (arc) => arcs[arc][near]);
    const treeArcs = new Map([[0, -1]]);
    for (const node of treeArcs.keys()) {
      for (const arc of arcsByNode.get(node) ?? [])
        if (!treeArcs.has(arcs[arc][far])) treeArcs.set(arcs[arc][far], arc);
    }
    const demands = Float64Array.from({ length: nodeCount }, (_, node) => arcsByNode.get(node)?.length ?? 0);
    for (const [node, arc] of [...treeArcs].slice(1).reverse()) {
      flows[arc] += demands[node];
      demands[arcs[arc][near]] += demands[node];
    }
  }
  return flows;
}
