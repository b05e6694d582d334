import { roundEstimate } from '../../../shared/cost-estimate.ts';
import type { Remark } from '../../../shared/remark.ts';
import { InputError } from '../errors.ts';
import { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import type { FunctionInfo, Module } from '../ir/module.ts';
import type { RemarkInput, Options, PassContext } from './pass.ts';
import type { AnalysisCache } from './analysis-cache.ts';
import type { InstrumentationOptions, PassRunner } from './instrumentation.ts';

/** Receives the diagnostics and progress of a step. Source locations are resolved only if `onRemark` is set. */
export interface StepObserver extends InstrumentationOptions {
  onRemark?(remark: Remark): void;
  /** Receives, with counts, functions of the step's input that the passes parse anyway. It must not modify them. */
  onInputFunction?(func: Func): void;
  onWarning?(message: string): void;
  onProgress?(passName: string, completedCount: number, totalCount: number): void;
}

/** The state that all passes of one step share. */
export interface StepState {
  readonly module: Module;
  readonly observer: StepObserver;
  readonly runner: PassRunner;
  /** By name. See `PassContext.releaseFunction`. */
  readonly releasedFunctions: Map<string, Func>;
  readonly onlyFunction: string | null;
  readonly blockLabels: ReadonlySet<string> | null;
}

export class StepContext implements PassContext {
  readonly module: Module;
  readonly options: Options;
  readonly onlyFunction: string | null;
  readonly blockLabels: ReadonlySet<string> | null;
  readonly #passName: string;
  readonly #observer: StepObserver;
  readonly #runner: PassRunner;
  readonly #releasedFunctions: Map<string, Func>;

  constructor(step: StepState, passName: string, options: Options) {
    this.module = step.module;
    this.options = options;
    this.onlyFunction = step.onlyFunction;
    this.blockLabels = step.blockLabels;
    this.#passName = passName;
    this.#observer = step.observer;
    this.#runner = step.runner;
    this.#releasedFunctions = step.releasedFunctions;
  }

  get collectsRemarks(): boolean {
    return this.#observer.onRemark !== undefined;
  }

  getTargetFunctions(): readonly FunctionInfo[] {
    return this.module.listFunctions().filter((info) => this.onlyFunction === null || info.name === this.onlyFunction);
  }

  isBlockInScope(block: Block): boolean {
    return this.blockLabels?.has(block.label) ?? true;
  }

  releaseFunction(func: Func): void {
    this.#releasedFunctions.set(func.name, func);
  }

  tryLoadFunction(name: string): Func | null {
    const releasedFunction = this.#releasedFunctions.get(name);
    this.#releasedFunctions.delete(name);
    if (releasedFunction && this.module.isUnchanged?.(name)) return releasedFunction;
    try {
      return this.module.load(name);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const reason = `Skipped ${name}, which cannot be parsed: ${error.message}`;
      this.emitWarning(reason);
      this.emitRemark(name, { kind: 'missed', code: 'unreadable', reason, weight: NaN });
      return null;
    }
  }

  emitRemark(functionName: string, { anchor, blocker, weight, estimate, ...remarkFields }: RemarkInput): void {
    if (!this.#observer.onRemark) return;
    const block = anchor instanceof Block ? anchor : anchor?.block;
    const instruction = anchor instanceof Block ? anchor.last : anchor;
    const locations = instruction ? this.module.getSourceLocations(instruction) : [];
    this.#observer.onRemark({
      pass: this.#passName,
      function: functionName,
      ...remarkFields,
      weight: Number.isNaN(weight) ? null : Math.round(weight),
      ...(estimate && !this.module.hasRelativeCounts && { estimate: roundEstimate(estimate) }),
      block: block?.label,
      blocker: blocker?.block?.func?.dialect.formatInstruction(blocker),
      source: locations.at(-1),
      inlinedSource: locations.length > 1 ? locations[0] : undefined,
    });
  }

  getAnalyses(func: Func): AnalysisCache {
    return this.#runner.getAnalyses(func);
  }

  runMembers(names: readonly string[], func: Func, run: () => boolean): boolean {
    return this.#runner.runOnFunction(this.#passName, names, func, run);
  }

  emitWarning(message: string): void {
    this.#observer.onWarning?.(message);
  }

  reportProgress(completedCount: number, totalCount: number): void {
    this.#observer.onProgress?.(this.#passName, completedCount, totalCount);
  }
}
