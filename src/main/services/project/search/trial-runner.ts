import os from 'node:os';
import type { Trial } from '../../../../shared/search.ts';
import { raceCandidates, type RaceEntry } from '../../../core/benchmark/race.ts';
import { InputError } from '../../../core/errors.ts';
import { readLoadedDigest } from '../../../platform/elf.ts';
import {
  createCheckedRunner,
  NondeterminismError,
  type CheckedRunner,
  type Layout,
} from '../../benchmark/checked-runner.ts';
import { runCommand } from '../../benchmark/run-command.ts';
import { createLayout, type VariantBinaries } from '../linked-binary.ts';
import { addChoice, listPlanOptions, listPlanSteps, type Choice, type Plan } from '../plan.ts';
import type { PlanBuilder } from '../plan-builder.ts';

/** Disjoint from the layouts of the confirmation, so that a lucky layout cannot win twice. */
const LAYOUT_INDEXES = [101, 102, 103, 104, 107, 108];

export interface TrialResult {
  choice: Choice;
  trial: Trial;
  isFaster: boolean;
}

interface Contestant {
  binaries: VariantBinaries;
  trial?: Trial;
}

/** Builds choices on top of a plan, and times them against it. */
export class TrialRunner {
  readonly trials: Trial[] = [];
  /** The wall time of the latest run of the workload. */
  runSeconds = 0;
  /** The wall time of the latest builds, for one build on each core. */
  buildSeconds = 0;
  readonly #builder: PlanBuilder;
  readonly #command: string;
  readonly #getDeadlineMs: () => number;
  readonly #startTimeMs = performance.now();
  #runner!: CheckedRunner;

  constructor(builder: PlanBuilder, command: string, getDeadlineMs: () => number) {
    this.#builder = builder;
    this.#command = command;
    this.#getDeadlineMs = getDeadlineMs;
  }

  /** Records the output of the original build, which every trial must repeat. */
  async runOriginal(ignoreOutput = false): Promise<void> {
    const layout = await createLayout(this.#builder, this.#builder.getOriginalBinaries(), 0, this.#command);
    const startTimeMs = performance.now();
    this.#runner = await createCheckedRunner(layout, ignoreOutput, this.#builder.project.signal);
    this.runSeconds = (performance.now() - startTimeMs) / 1000;
  }

  /** A choice that loses has the status `dropped`. The caller sets the status of those that are faster. */
  async tryChoices(plan: Plan, choices: readonly Choice[]): Promise<TrialResult[]> {
    const incumbent: Contestant = { binaries: await this.#builder.build(plan) };
    const trials = choices.map((choice) => this.#addTrial(addChoice(plan, choice), choice));
    const challengers = await this.#buildChallengers(incumbent, plan, choices, trials);
    const entries = await this.#race(incumbent, challengers);
    return choices.map((choice, index) => {
      const challenger = challengers.find(({ trial }) => trial === trials[index]);
      const entry = challenger && entries.get(challenger);
      if (trials[index].status === 'running') trials[index].status = entry ? 'dropped' : 'unfinished';
      return { choice, trial: trials[index], isFaster: entry?.isFaster ?? false };
    });
  }

  reportTrials(): void {
    const fraction = (performance.now() - this.#startTimeMs) / (this.#getDeadlineMs() - this.#startTimeMs);
    this.#builder.project.reportTrials(this.trials, fraction >= 0 && fraction < 1 ? fraction : 1);
  }

  #addTrial(plan: Plan, { title, category }: Choice): Trial {
    const stepsByArtifact = Object.fromEntries(
      this.#builder.prepared.map(({ artifact: { name } }) => [name, listPlanSteps(plan, name)]),
    );
    const options = listPlanOptions(plan);
    const trial: Trial = {
      title,
      category,
      status: 'running',
      ratio: null,
      roundCount: 0,
      reason: null,
      stepsByArtifact,
      options,
    };
    this.trials.push(trial);
    return trial;
  }

  async #buildChallengers(
    incumbent: Contestant,
    plan: Plan,
    choices: readonly Choice[],
    trials: Trial[],
  ): Promise<Contestant[]> {
    const { project } = this.#builder;
    this.reportTrials();
    const startTimeMs = performance.now();
    const builds = await Promise.all(
      choices.map((choice, index) =>
        this.#builder.build(addChoice(plan, choice)).catch((error: unknown) => this.#rejectTrial(trials[index], error)),
      ),
    );
    this.buildSeconds =
      (performance.now() - startTimeMs) / 1000 / Math.ceil(choices.length / os.availableParallelism());
    const getDigest = (binaries: VariantBinaries): string =>
      Array.from(binaries.values(), ({ binary }) => readLoadedDigest(project.cache.getPath(binary))).join();
    const digests = new Set([getDigest(incumbent.binaries)]);
    return builds.flatMap((binaries, index) => {
      if (!binaries) return [];
      if (digests.size < digests.add(getDigest(binaries)).size) return [{ binaries, trial: trials[index] }];
      trials[index].status = 'identical';
      return [];
    });
  }

  async #race(incumbent: Contestant, challengers: Contestant[]): Promise<Map<Contestant, RaceEntry>> {
    const measure = async ({ binaries, trial }: Contestant, round: number): Promise<number | null> => {
      const index = LAYOUT_INDEXES[round % LAYOUT_INDEXES.length];
      const layout = await createLayout(this.#builder, binaries, index, this.#command).catch((error: unknown) =>
        this.#rejectTrial(trial, error),
      );
      if (!layout) return null;
      const run = await this.#runLayout(layout);
      if ('seconds' in run) return (this.runSeconds = run.seconds);
      if (trial) Object.assign(trial, { status: 'rejected', reason: run.mismatch, ratio: null });
      return null;
    };
    return raceCandidates(incumbent, challengers, {
      measure,
      hasTimeFor: (runCount) => performance.now() + runCount * this.runSeconds * 1000 < this.#getDeadlineMs(),
      onRound: (entries) => {
        for (const [{ trial }, { ratio, roundCount }] of entries) Object.assign(trial ?? {}, { ratio, roundCount });
        this.reportTrials();
      },
    });
  }

  #rejectTrial(trial: Trial | undefined, error: unknown): null {
    this.#builder.project.signal.throwIfAborted();
    if (!trial || !(error instanceof InputError)) throw error;
    Object.assign(trial, { status: 'rejected', reason: error.diagnostic.cause, ratio: null });
    return null;
  }

  async #runLayout(layout: Layout): Promise<{ seconds: number } | { mismatch: string }> {
    try {
      return await this.#runner.run(layout, false, (command, signal) => runCommand(command, { signal }));
    } catch (error) {
      if (!(error instanceof NondeterminismError)) throw error;
      await this.runOriginal(true);
      return this.#runner.run(layout, false, (command, signal) => runCommand(command, { signal }));
    }
  }
}
