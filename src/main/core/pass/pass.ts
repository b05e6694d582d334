import type { OptionDescription, OptionValue } from '../../../shared/pass-description.ts';
import type { Remark } from '../../../shared/remark.ts';
import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { FunctionInfo, Module } from '../ir/module.ts';
import type { RemarkCode, RemarkCodeTable } from './remark-codes.ts';
import type { AnalysisCache } from './analysis-cache.ts';

export type Options = Record<string, OptionValue>;

/** The fields of a remark that a pass supplies. Emit it before editing, while `anchor` is still in the input IR. */
export interface RemarkInput extends Pick<Remark, 'kind' | 'reason' | 'value' | 'threshold' | 'estimate'> {
  code: RemarkCode;
  /** Execution count or estimated benefit, used to rank remarks. NaN if unknown. */
  weight: number;
  /** The instruction or block that determines the remark's block label and source location. */
  anchor?: Instruction | Block;
  blocker?: Instruction;
}

export interface PassContext<O extends Options = Options, M extends Module = Module> {
  readonly module: M;
  readonly options: O;
  /** Name of the function that the step is restricted to, or null for the whole module. */
  readonly onlyFunction: string | null;
  /** Labels of the blocks of `onlyFunction` that the step is restricted to, or null for all blocks. */
  readonly blockLabels: ReadonlySet<string> | null;
  /** The functions in the step's scope. */
  getTargetFunctions(): readonly FunctionInfo[];
  /** Returns whether the pass may transform candidates in `block`. */
  isBlockInScope(block: Block): boolean;
  /** Like `module.load`, but on a parse error emits a missed remark and returns null. */
  tryLoadFunction(name: string): Func | null;
  /** Gives up `func`, which was loaded and not modified, so that the next `tryLoadFunction` need not parse it again. */
  releaseFunction(func: Func): void;
  /** If false, a pass may skip work whose only result is a remark. */
  readonly collectsRemarks: boolean;
  emitRemark(functionName: string, remarkInput: RemarkInput): void;
  /** Emits a warning, which is shown even if remarks are disabled. */
  emitWarning(message: string): void;
  reportProgress(completedCount: number, totalCount: number): void;
  /** Returns the cached analyses of `func`. They are invalidated whenever a pass reports that it changed `func`. */
  getAnalyses(func: Func): AnalysisCache;
  /** Calls `run` as the pipeline members `names`, which are then timed, verified and printed like any pass. */
  runMembers(names: readonly string[], func: Func, run: () => boolean): boolean;
}

/** Keyed by camel-case name. Users see the names in kebab case. */
export type OptionTable<O extends Options> = { [Name in keyof O]: OptionDescription<O[Name]> };

interface PassInfo<O extends Options> {
  name: string;
  summary: string;
  options: OptionTable<O>;
  /** Whether the pass respects `PassContext.isBlockInScope`. */
  supportsBlockSelection?: boolean;
}

/** Consecutive function passes are batched, so that each function is parsed, verified and printed once. */
export interface FunctionPass<O extends Options = Options, M extends Module = Module> extends PassInfo<O> {
  scope: 'function';
  /** If true and the module has no profile, the pass is skipped with a warning. */
  needsProfile?: boolean | { bivarianceHack(context: PassContext<O, M>): boolean }['bivarianceHack'];
  /** Prefilter. If it returns false, the pass skips the function without parsing it. */
  shouldRunOn?(info: FunctionInfo, context: PassContext<O, M>): boolean;
  /** Must return true if it modified `func`. */
  run(func: Func, context: PassContext<O, M>): boolean;
  /** The passes that this pipeline groups (see `definePipeline`), or restricted forms of this pass. */
  members?: readonly FunctionPass<O, M>[];
}

/** A pass that loads and saves functions itself. */
export interface ModulePass<O extends Options = Options, M extends Module = Module> extends PassInfo<O> {
  scope: 'module';
  needsProfile?: boolean;
  run(context: PassContext<O, M>): void;
  /** Restricted forms of this pass, which share its options. */
  members?: readonly ModulePass<O, M>[];
}

export type Pass<O extends Options = Options, M extends Module = Module> = FunctionPass<O, M> | ModulePass<O, M>;

/** The passes of one format. They receive only modules of that format. */
export interface PassTable {
  passes: readonly Pass[];
  defaultPipeline: readonly string[];
  remarkCodes: RemarkCodeTable;
  /** If true, an edit whose remark has no `estimate` saves nothing in the built program. */
  hasCostEstimates?: boolean;
}
