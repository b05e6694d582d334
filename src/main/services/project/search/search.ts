import os from 'node:os';
import { isCategoryAllowed, type Permission } from '../../../../shared/build-options.ts';
import type { Trial } from '../../../../shared/search.ts';
import type { TimeBreakdown } from '../../../../shared/time.ts';
import type { SampleProfile } from '../../../core/samples/profile.ts';
import { addChoice, createOptionChoice, type Choice, type Plan } from '../plan.ts';
import type { PlanBuilder } from '../plan-builder.ts';
import { hasHotOwnCode, listHeapChoices, listOptionChoices, listStepChoices } from './choices.ts';
import { TrialRunner, type TrialResult } from './trial-runner.ts';

/** The confirmation gets time for this many runs, but no more than this fraction of the budget. */
const CONFIRMATION_RUN_COUNT = 160;
const MAX_CONFIRMATION_FRACTION = 0.42;
/** With less than this, the confirmation needs the whole budget. */
const MIN_CONFIRMATION_RUN_COUNT = 40;
/** What a trial usually needs. */
const TRIAL_RUN_COUNT = 5;
/** BOLT's instrumented run and its rewrites. */
const BOLT_RUN_COUNT = 8;
/** The default pipeline needs no proof of a gain to stay in the search, since the confirmation demands one. */
const MAX_DEFAULT_PIPELINE_RATIO = 1.012;

export interface SearchRequest {
  /** Choices that the user made, which every trial keeps. */
  fixedPlan: Plan;
  /** Tried first, unless the user has chosen the steps. */
  defaultPipeline: Choice | null;
  permissions: readonly Permission[];
  command: string;
  deadlineMs: number;
  /** The wall time of one link-time optimization. */
  linkSeconds: number;
  /** Both describe one time profile of the first optimized build. */
  time: TimeBreakdown | null;
  samples: SampleProfile | null;
}

export interface SearchResult {
  /** Not yet confirmed. */
  plan: Plan;
  /** Choices that were faster, but are not allowed. */
  offers: Choice[];
  trials: Trial[];
}

/** Adds choices greedily to the plan, and leaves enough time before `deadlineMs` to confirm it. */
export function searchPlan(builder: PlanBuilder, request: SearchRequest): Promise<SearchResult> {
  return new Search(builder, request).run();
}

class Search {
  readonly #builder: PlanBuilder;
  readonly #request: SearchRequest;
  readonly #runner: TrialRunner;
  readonly #offers: Choice[] = [];
  #plan: Plan;
  #deadlineMs = 0;
  #linkSeconds: number;

  constructor(builder: PlanBuilder, request: SearchRequest) {
    this.#builder = builder;
    this.#request = request;
    this.#runner = new TrialRunner(builder, request.command, () => this.#deadlineMs);
    this.#plan = request.defaultPipeline ? addChoice(request.fixedPlan, request.defaultPipeline) : request.fixedPlan;
    this.#linkSeconds = request.linkSeconds;
  }

  async run(): Promise<SearchResult> {
    const runner = this.#runner;
    const { deadlineMs } = this.#request;
    this.#builder.project.reportProgress('Searching');
    await runner.runOriginal();
    const runMs = runner.runSeconds * 1000;
    const confirmationMs = Math.min(
      CONFIRMATION_RUN_COUNT * runMs,
      MAX_CONFIRMATION_FRACTION * (deadlineMs - performance.now()),
    );
    this.#deadlineMs = deadlineMs - Math.max(confirmationMs, MIN_CONFIRMATION_RUN_COUNT * runMs);
    if (this.#hasTimeFor(2, 0)) await this.#builder.project.runUntil(this.#deadlineMs, () => this.#tryAllChoices());
    for (const trial of runner.trials) if (trial.status === 'running') trial.status = 'unfinished';
    runner.reportTrials();
    return { plan: this.#plan, offers: this.#offers, trials: runner.trials };
  }

  async #tryAllChoices(): Promise<void> {
    const { time, samples } = this.#request;
    await this.#tryDefaultPipeline();
    // The allocators exclude each other, and need no link-time optimization.
    const heapChoices = listHeapChoices(time);
    if (heapChoices.length > 0 && this.#hasTimeFor(1, 0))
      this.#keepFastest(await this.#runner.tryChoices(this.#plan, heapChoices));
    const triesBolt = this.#builder.project.llvm.tools['llvm-bolt'] !== undefined && hasHotOwnCode(time);
    const boltSeconds = BOLT_RUN_COUNT * this.#runner.runSeconds;
    const boltTrialSeconds = triesBolt ? boltSeconds + 2 * TRIAL_RUN_COUNT * this.#runner.runSeconds : 0;
    const endTimeMs = this.#deadlineMs - boltTrialSeconds * 1000;
    // Steps come first, so that each earlier plan is a prefix of the last, and is in the cache for the confirmation.
    const stepsEndTimeMs = (performance.now() + endTimeMs) / 2;
    if (this.#hasTimeFor(1, this.#linkSeconds, stepsEndTimeMs))
      await this.#tryInBatches(await listStepChoices(this.#builder, samples), stepsEndTimeMs);
    await this.#tryInBatches(listOptionChoices(time), endTimeMs);
    if (triesBolt && this.#hasTimeFor(1, boltSeconds / 2))
      this.#keepFastest(await this.#runner.tryChoices(this.#plan, [createOptionChoice('bolt')]));
  }

  async #tryDefaultPipeline(): Promise<void> {
    const { fixedPlan, defaultPipeline } = this.#request;
    if (!defaultPipeline) return;
    const [{ trial }] = await this.#runner.tryChoices(fixedPlan, [defaultPipeline]);
    if (trial.status === 'unfinished') return;
    if (trial.ratio !== null && trial.ratio <= MAX_DEFAULT_PIPELINE_RATIO) trial.status = 'kept';
    else if (trial.status !== 'identical') this.#plan = fixedPlan;
  }

  /** Of the faster choices in a batch, the fastest joins the plan, and the others are tried again on top of it. */
  async #tryInBatches(choices: readonly Choice[], endTimeMs: number): Promise<void> {
    const queue = [...choices];
    const coreCount = os.availableParallelism();
    while (queue.length > 0) {
      const batchSize = [2 * coreCount, coreCount, 1]
        .map((size) => Math.min(size, queue.length))
        .find((size) => this.#hasTimeFor(size, Math.ceil(size / coreCount) * this.#linkSeconds, endTimeMs));
      if (batchSize === undefined) return;
      const results = await this.#runner.tryChoices(this.#plan, queue.splice(0, batchSize));
      this.#linkSeconds = Math.max(this.#runner.buildSeconds, this.#linkSeconds / 2);
      const isAllowed = ({ choice }: TrialResult): boolean =>
        isCategoryAllowed(choice.category, this.#request.permissions);
      this.#keepFastest(results.filter((result) => !isAllowed(result)));
      queue.unshift(...this.#keepFastest(results.filter(isAllowed)));
    }
  }

  /** Returns the other choices that were faster. */
  #keepFastest(results: readonly TrialResult[]): Choice[] {
    const [fastest, ...others] = results
      .filter(({ isFaster }) => isFaster)
      .sort((a, b) => Number(a.trial.ratio) - Number(b.trial.ratio));
    if (!fastest) return [];
    const isAllowed = isCategoryAllowed(fastest.choice.category, this.#request.permissions);
    fastest.trial.status = isAllowed ? 'kept' : 'offered';
    if (isAllowed) this.#plan = addChoice(this.#plan, fastest.choice);
    else this.#offers.push(fastest.choice);
    return others.map(({ choice }) => choice);
  }

  #hasTimeFor(trialCount: number, buildSeconds: number, endTimeMs = this.#deadlineMs): boolean {
    const runCount = (trialCount + 1) * TRIAL_RUN_COUNT;
    return performance.now() + (buildSeconds + runCount * this.#runner.runSeconds) * 1000 < endTimeMs;
  }
}
