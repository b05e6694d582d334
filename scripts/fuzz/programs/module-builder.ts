import { NEWEST_LLVM } from '../../lib/llvm.ts';
import { Random } from '../random.ts';

/** A profiled program point. The instrumented build records a small integer on each execution. */
export type Site =
  | { kind: 'entry' | 'branch' | 'likely' | 'invoke' | 'sizes' }
  | { kind: 'switch'; cases: number[] }
  | { kind: 'targets'; names: string[] };

/** Every function takes `x`, `y`, `flags` and `p`, which is null or points to four words. */
export interface Callee {
  name: string;
  kind: 'plain' | 'byval' | 'varargs';
  convention: string;
  /** An upper bound on the statements executed by one call. */
  cost: number;
}

export type UnsafeOption = 'binding' | 'scans';

/** Marks a line that is emitted only in the instrumented build. */
export const PROBE_PREFIX = '?';
/** Matches the placeholder for a site's `!prof` attachment. */
export const PROFILE_PLACEHOLDER = /(,?) <site (\d+)>/g;

/** A module under construction. */
export class ModuleBuilder {
  readonly random: Random;
  readonly seed: number;
  readonly version: number;
  readonly globals: string[] = [];
  readonly functions: string[] = [];
  readonly callees: Callee[] = [];
  readonly sites: Site[] = [];
  readonly nodes: string[] = [];
  readonly debugForm: 'none' | 'records' | 'intrinsics';
  readonly hasExceptions: boolean;
  /** The opt-in options of `specialize` that are documented to break this program. */
  readonly unsafeOptions = new Set<UnsafeOption>();
  /** True if an out-of-bounds read would stay within a page, so that only Valgrind detects it. */
  needsMemcheck = false;

  constructor(seed: number, version: number) {
    this.random = new Random(seed, 'program');
    this.seed = seed;
    this.version = version;
    this.debugForm = this.random.pickItem(['none', 'none', this.isNewest ? 'records' : 'intrinsics']);
    this.hasExceptions = this.random.nextBoolean(0.4);
    this.addMetadata(
      'distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, emissionKind: FullDebug)',
    );
    this.addMetadata('!DIFile(filename: "fuzz.c", directory: "/")');
    this.addMetadata('!DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)');
    this.addMetadata('!DISubroutineType(types: !{!2})');
  }

  get isNewest(): boolean {
    return this.version === NEWEST_LLVM;
  }

  addMetadata(text: string): string {
    return `!${this.nodes.push(text) - 1}`;
  }

  addGlobal(definition: string): string {
    const name = `@g${this.globals.length}`;
    this.globals.push(`${name} = internal ${definition}`);
    return name;
  }
}
