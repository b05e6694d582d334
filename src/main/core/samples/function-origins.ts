import type { TimeCategory } from '../../../shared/time.ts';
import { categorizeFrames, categorizeStacks } from './categories.ts';
import { getBaseName, type SampleProfile } from './profile.ts';

export interface FunctionOrigin {
  category: TimeCategory;
  /** A file name, or '' if unknown. */
  library: string;
}

/** Returns the origin of each function by name. Of several with one name, own code takes precedence. */
export function mapFunctionOrigins(profile: SampleProfile, ownPaths: readonly string[]): Map<string, FunctionOrigin> {
  const { frames, stacks, strings, libraries } = profile;
  const frameCategories = categorizeFrames(profile, ownPaths);
  const isOnlyInAllocator = new Uint8Array(strings.length).fill(1);
  categorizeStacks(profile, frameCategories).forEach((category, stack) => {
    if (category !== 'allocator') isOnlyInAllocator[frames.name[stacks.frame[stack]]] = 0;
  });
  const isInStack = new Uint8Array(strings.length);
  for (const frame of stacks.frame) isInStack[frames.name[frame]] = 1;
  const origins = new Map<string, FunctionOrigin>();
  frames.name.forEach((name, frame) => {
    if (origins.has(strings[name]) && frameCategories[frame] !== 'own') return;
    origins.set(strings[name], {
      category: isInStack[name] && isOnlyInAllocator[name] ? 'allocator' : frameCategories[frame],
      library: getBaseName(libraries[frames.library[frame]].path),
    });
  });
  return origins;
}
