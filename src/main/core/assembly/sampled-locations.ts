import type { AnnotatedLine, FunctionAnnotation, InlineFrame } from '../../../shared/assembly.ts';
import { getFrame, NONE } from '../samples/profile.ts';
import type { SampleSelection } from '../samples/select.ts';

/** An instruction or source line of a function that appears in a stack. */
export interface SampledLocation {
  library: number;
  address: number;
  /** The profile's name for the symbol that holds the location. */
  symbol: string;
  isInlinedCopy: boolean;
  /** The inline stack from the function inward. */
  frames: InlineFrame[];
  /** 0 for a call site. */
  weight: number;
}

export type FrameIdentity = Omit<InlineFrame, 'column'>;

/** Returns the distinct locations in the frames that satisfy `isFunction`, including copies that are inlined into others. */
export function listSampledLocations(
  { profile, stackWeights }: SampleSelection,
  isFunction: (frame: FrameIdentity) => boolean,
): SampledLocation[] {
  const { stacks, frames } = profile;
  const isMatch = Array.from(frames.name, (_, frame) => isFunction(getFrame(profile, frame)));
  /** By stack: whether its innermost symbol, or a frame that is inlined into it, is the function. */
  const isInFunction = new Uint8Array(stacks.frame.length);
  const locations = new Map<string, SampledLocation>();
  stacks.frame.forEach((frame, stack) => {
    const isInherited = frames.isInlined[frame] === 1 && isInFunction[stacks.parent[stack]] === 1;
    if (!isInherited && !isMatch[frame]) return;
    isInFunction[stack] = 1;
    const path = [frame];
    let parent = stacks.parent[stack];
    for (; frames.isInlined[path[0]] === 1 && parent !== NONE; parent = stacks.parent[parent]) {
      path.unshift(stacks.frame[parent]);
    }
    const key = path.join();
    const location = locations.get(key) ?? createLocation(path);
    location.weight += stackWeights[stack];
    locations.set(key, location);
  });
  return [...locations.values()];

  function createLocation(path: number[]): SampledLocation {
    const pathFrames = path.map((frame) => getFrame(profile, frame));
    const depth = path.findIndex((frame) => isMatch[frame]);
    const [{ library, address, name: symbol }] = pathFrames;
    const inlineFrames = pathFrames.slice(depth).map(({ name, file, line }) => ({ name, file, line, column: 0 }));
    return { library, address, symbol, isInlinedCopy: depth > 0, frames: inlineFrames, weight: 0 };
  }
}

/** Returns the sampled lines in order of file and line. */
export function sumLineWeights(locations: FunctionAnnotation['locations']): AnnotatedLine[] {
  const lines = new Map<string, AnnotatedLine>();
  for (const { frames, weight } of locations) {
    const countedLines = new Set<AnnotatedLine>();
    frames.forEach(({ file, line }, depth) => {
      if (line === 0) return;
      const entry = lines.get(`${file}:${line}`) ?? { file, line, self: 0, total: 0 };
      lines.set(`${file}:${line}`, entry);
      countedLines.add(entry);
      if (depth === frames.length - 1) entry.self += weight;
    });
    for (const entry of countedLines) entry.total += weight;
  }
  return [...lines.values()].sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}

export function sumWeights(items: readonly { weight: number }[]): number {
  return items.reduce((sum, { weight }) => sum + weight, 0);
}
