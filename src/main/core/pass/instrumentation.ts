import type { PassTiming } from '../../../shared/pass-description.ts';
import { InputError, UsageError } from '../errors.ts';
import type { Func } from '../ir/function.ts';
import type { Module } from '../ir/module.ts';
import type { Named } from '../ir/value.ts';
import { assertValid } from '../ir/verifier.ts';
import { AnalysisCache } from './analysis-cache.ts';

/** Diagnostics of the pass manager. None of them affects the output. */
export interface InstrumentationOptions {
  /** Verifies each function after every pass, instead of once after a batch of passes. */
  verifyEach?: boolean;
  /** Receives each function that the pass `passName`, or any pass if it is `all`, has changed. */
  printAfter?: { passName: string; print(passName: string, functionName: string, text: string): void };
  /** Receives the timings of a step when it completes, in order of first execution. */
  onTimings?(timings: PassTiming[]): void;
}

/** An internal error, attributed to the pass that threw it or that produced invalid IR. */
export class PassError extends Error {
  override name = 'PassError';

  constructor(passName: string, functionName: string | null, cause: Error) {
    const location = functionName === null ? '' : ` on function ${functionName}`;
    super(`Pass ${passName} failed${location}: ${cause.message}`);
    this.stack += `\nCaused by: ${cause.stack}`;
  }
}

/** Runs passes for one step: it invalidates analyses, attributes errors, and times, verifies and prints on request. */
export class PassRunner {
  readonly #module: Module;
  readonly #options: InstrumentationOptions;
  readonly #millisecondsByName = new Map<string, number>();
  /** The sum of `#millisecondsByName`, used to subtract nested entries. */
  #totalMilliseconds = 0;
  #changeCount = 0;

  constructor(module: Module, options: InstrumentationOptions) {
    this.#module = module;
    this.#options = options;
  }

  getAnalyses(func: Func): AnalysisCache {
    return (func.analysisCache ??= new AnalysisCache(this.#module, func)) as AnalysisCache;
  }

  getTimings(): PassTiming[] {
    return Array.from(this.#millisecondsByName, ([name, milliseconds]) => ({ name, milliseconds }));
  }

  /** Calls `run` and adds its time, less that of nested calls, to the entry `name`. */
  measureTime<Result>(name: string, run: () => Result): Result {
    if (!this.#options.onTimings) return run();
    const previousMilliseconds = this.#millisecondsByName.get(name) ?? 0;
    this.#millisecondsByName.set(name, previousMilliseconds);
    const start = performance.now() - this.#totalMilliseconds;
    const result = run();
    const milliseconds = performance.now() - this.#totalMilliseconds - start;
    this.#millisecondsByName.set(name, previousMilliseconds + milliseconds);
    this.#totalMilliseconds += milliseconds;
    return result;
  }

  /** Calls `run` as the pass `passName`, or as its members `memberNames`. Returns whether `func` changed. */
  runOnFunction(passName: string, memberNames: readonly string[], func: Func, run: () => boolean): boolean {
    const label = memberNames.length > 0 ? `${passName}/${memberNames.join('+')}` : passName;
    const previousChangeCount = this.#changeCount;
    const changed = attributeErrors(label, func.name, () => {
      const result = this.measureTime(label, run);
      if (this.#options.verifyEach) this.measureTime('(verify each)', () => assertValid(func));
      return result;
    });
    if (!changed) return false;
    // A pipeline's changes were already handled after each of its members.
    const isReportedByMember = this.#changeCount++ > previousChangeCount;
    if (!isReportedByMember) this.getAnalyses(func).invalidate();
    const { printAfter } = this.#options;
    const names = (memberNames.length > 0 ? memberNames : [passName]).concat(isReportedByMember ? [] : 'all');
    if (printAfter && names.includes(printAfter.passName))
      printAfter.print(label, func.name, this.#printSnapshot(func));
    return true;
  }

  /** Calls `run` as the module pass `passName`, which verifies each function as it saves it. */
  runOnModule(passName: string, run: () => void): void {
    const module = this.#module;
    const { printAfter } = this.#options;
    const shouldPrint = printAfter && [passName, 'all'].includes(printAfter.passName);
    const previousTexts = new Map(shouldPrint ? module.getChanges().map(({ key, text }) => [key, text]) : []);
    attributeErrors(passName, null, () => this.measureTime(passName, run));
    if (!shouldPrint) return;
    const changes = module.getChanges().filter(({ key, text }) => text !== previousTexts.get(key));
    const changedNames = new Set(changes.map((change) => change.function));
    for (const { name } of module.listFunctions()) {
      if (changedNames.has(name)) printAfter.print(passName, name, module.printFunction(module.load(name)));
    }
  }

  /** Printing assigns unique names, from which later passes would derive theirs, so the names are restored. */
  #printSnapshot(func: Func): string {
    const values: Named[] = [
      ...func.parameters,
      ...func.blocks.flatMap((block) => [block, ...block.getInstructions()]),
    ];
    const labels = values.map(({ name, number }) => ({ name, number }));
    const text = this.#module.printFunction(func);
    values.forEach((value, index) => Object.assign(value, labels[index]));
    return text;
  }
}

function attributeErrors<Result>(passName: string, functionName: string | null, run: () => Result): Result {
  try {
    return run();
  } catch (error) {
    const isAttributed = error instanceof InputError || error instanceof UsageError || error instanceof PassError;
    // An observer cancels a step by throwing the `DOMException` of an abort signal.
    if (isAttributed || error instanceof DOMException || !(error instanceof Error)) throw error;
    throw new PassError(passName, functionName, error);
  }
}
