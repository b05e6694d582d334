import { z } from 'zod';
import { getBaseName, NONE, type Frame } from '../profile.ts';
import { MalformedProfileError, requireRow, type ImportContext } from './importer.ts';
import { parseJsonDocument, validateJson } from './json-document.ts';

const CALL_FRAME = z.object({ functionName: z.string(), url: z.string().default(''), lineNumber: z.int().default(-1) });
const NODE = z.object({
  id: z.int(),
  callFrame: CALL_FRAME,
  hitCount: z.int().min(0).default(0),
  children: z.array(z.int()).default([]),
  parent: z.int().optional(),
  positionTicks: z.array(z.object({ line: z.int(), ticks: z.int().min(0) })).optional(),
});
/** Older versions of V8 nest the nodes under `head`. */
const NESTED_NODE = CALL_FRAME.extend({ id: z.int(), hitCount: NODE.shape.hitCount, children: z.array(z.unknown()) });
const PROFILE = z.object({
  nodes: z.array(NODE).optional(),
  head: z.unknown().optional(),
  samples: z.array(z.int()).default([]),
  timeDeltas: z.array(z.number()).optional(),
  timestamps: z.array(z.number()).default([]),
});

export function parseCpuProfile(bytes: Buffer, { builder }: ImportContext): void {
  const profile = validateJson(PROFILE, parseJsonDocument(bytes));
  const nodes = profile.nodes ?? flattenNodes(profile.head);
  const nodesById = new Map(nodes.map((node) => [node.id, node]));
  const getNode = (id: number): z.infer<typeof NODE> => requireRow(nodesById.get(id), 'node', id);
  for (const { id, children } of nodes) for (const child of children) getNode(child).parent = id;

  const stacksById = new Map<number | undefined, number>([[undefined, NONE]]);
  const getStack = (leafId: number): number => {
    const path: z.infer<typeof NODE>[] = [];
    for (let id: number | undefined = leafId; !stacksById.has(id); id = path.at(-1)?.parent) {
      if (path.push(getNode(id ?? NONE)) > nodes.length) throw new MalformedProfileError('its nodes form a cycle');
    }
    for (const { id, parent, callFrame } of path.reverse()) {
      const isRoot = parent === undefined && callFrame.functionName === '(root)';
      const parentStack = stacksById.get(parent) ?? NONE;
      stacksById.set(id, isRoot ? NONE : builder.addStack(parentStack, builder.addFrame(toFrame(callFrame))));
    }
    return stacksById.get(leafId) ?? NONE;
  };

  const getLineStack = (id: number, line: number): number => {
    if (getStack(id) === NONE) return NONE;
    const { parent, callFrame } = getNode(id);
    return builder.addStack(stacksById.get(parent) ?? NONE, builder.addFrame({ ...toFrame(callFrame), line }));
  };
  // V8 counts a node's samples by line without saying which sample is on which, so they are assigned in order.
  const takeSampleStack = (id: number): number => {
    const { positionTicks = [] } = getNode(id);
    while (positionTicks.at(-1)?.ticks === 0) positionTicks.pop();
    const position = positionTicks.at(-1);
    if (position) position.ticks--;
    return getLineStack(id, position?.line ?? 0);
  };

  const thread = builder.addThread();
  const countEvent = builder.addEvent({ name: 'samples', unit: 'samples' });
  if (profile.samples.length === 0) {
    for (const { id, hitCount, positionTicks = [] } of nodes) {
      let remainingCount = hitCount;
      for (const { line, ticks } of [...positionTicks, { line: 0, ticks: hitCount }]) {
        builder.addSample(getLineStack(id, line), thread, countEvent, Math.min(ticks, remainingCount));
        remainingCount -= Math.min(ticks, remainingCount);
      }
    }
  }
  const sampleStacks = profile.samples.map(takeSampleStack);
  for (const stack of sampleStacks) builder.addSample(stack, thread, countEvent, 1);

  let time = 0;
  const times = profile.timeDeltas?.map((delta) => (time += delta)) ?? profile.timestamps;
  if (times.length < Math.max(profile.samples.length, 2)) return;
  // A sample's duration is the interval to the next one. Timestamps may be unsorted.
  const timeEvent = builder.addEvent({ name: 'time', unit: 'microseconds' });
  const order = [...profile.samples.keys()].sort((a, b) => times[a] - times[b]);
  order.forEach((index, rank) => {
    const duration = times[order.at(rank + 1) ?? index] - times[index];
    builder.addSample(sampleStacks[index], thread, timeEvent, duration);
  });
}

function toFrame({ functionName, url, lineNumber }: z.infer<typeof CALL_FRAME>): Frame {
  const line = lineNumber + 1;
  return { name: functionName || `(anonymous)${url && ` ${getBaseName(url)}:${line}`}`, file: url, line };
}

function flattenNodes(head: unknown): z.infer<typeof NODE>[] {
  const nodes: z.infer<typeof NODE>[] = [];
  const pending: { value: unknown; parent?: number }[] = [{ value: head }];
  for (const { value, parent } of pending) {
    const { id, hitCount, children, ...callFrame } = validateJson(NESTED_NODE, value);
    nodes.push({ id, hitCount, parent, callFrame, children: [] });
    for (const child of children) pending.push({ value: child, parent: id });
  }
  return nodes;
}
