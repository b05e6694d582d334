import type { BuildResult, BuildVariant } from '../../../shared/project.ts';
import { InputError } from '../../core/errors.ts';
import { computeProfileBreakdown } from '../samples/time-profile.ts';
import { describeArtifacts } from './artifact-results.ts';
import { mapArtifacts, type Artifact } from './artifacts.ts';
import type { BuildRequest } from './build-request.ts';
import { estimateArtifacts } from './estimate.ts';
import type { ArtifactInstaller } from './installer.ts';
import type { VariantBinaries } from './linked-binary.ts';
import { linkPlan, MAX_FULL_LTO_BITCODE_BYTES, prepareArtifact, type PreparedArtifact } from './optimize-artifact.ts';
import { listPlanOptions, type Plan } from './plan.ts';
import { PlanBuilder } from './plan-builder.ts';
import { probeArtifacts } from './probe-artifacts.ts';
import type { Project } from './project.ts';
import { sampleBinaries } from './sample-time.ts';
import { instrumentArtifacts, trainArtifacts } from './train.ts';
import { createInitialPlan, tunePlan } from './tune.ts';

interface ProfiledArtifacts {
  profiles: Map<Artifact, string>;
  untrained: Artifact[];
  notes: string[];
}

/** Runs the stages that follow the recorded build. With `lineProfile`, a cache entry, nothing is instrumented. */
export async function optimizeAndInstall(
  project: Project,
  installer: ArtifactInstaller,
  artifacts: readonly Artifact[],
  request: BuildRequest,
  lineProfile?: string,
): Promise<BuildResult> {
  const { commands, options, permissions = [] } = request;
  const { profiles, untrained, notes } = await (lineProfile
    ? project.timeStage('estimate', () => estimateArtifacts(project, artifacts, lineProfile))
    : profileByTraining(project, installer, artifacts, commands.train));
  const command = commands.bench ?? commands.train;
  const budgetSeconds = command === undefined ? 0 : request.budgetSeconds;
  if (budgetSeconds < request.budgetSeconds) notes.push('Nothing was timed, because there is no benchmark command.');
  const probeCommand = lineProfile ? undefined : commands.train;

  const shouldSearch = budgetSeconds > 0 && options === undefined;
  const usesProbes = probeCommand !== undefined && (options?.includes('probes') ?? shouldSearch);
  const names = Array.from(profiles.keys(), ({ name }) => name);
  const initialPlan = createInitialPlan(names, request.getSteps, options ?? []);
  const prepared = await prepareArtifacts(project, installer, profiles, usesProbes ? probeCommand : undefined, request);
  const linkStartTimeMs = performance.now();
  const linked = await project.timeStage('optimize', () =>
    mapArtifacts(project, [...prepared.keys()], async (artifact) => {
      // The comparison needs PGO with LTO too, and one link uses only one core.
      const plans = budgetSeconds > 0 ? [initialPlan, []] : [initialPlan];
      const binaries = plans.map((plan) => linkPlan(project, prepared.get(artifact) as PreparedArtifact, plan));
      return (await Promise.all(binaries))[0];
    }),
  );
  const linkSeconds = (performance.now() - linkStartTimeMs) / 1000;
  const optimized = [...prepared.values()].filter(({ artifact }) => linked.has(artifact));
  const builder = new PlanBuilder(project, installer, optimized, commands.train);

  const { timeProfile, note } = await project.timeStage('sample', () =>
    sampleBinaries(project, installer, artifacts, linked, request),
  );
  if (note) notes.push(note);
  if (timeProfile) request.onTimeProfile?.(timeProfile);
  const breakdown = timeProfile && computeProfileBreakdown(timeProfile);

  const tuningRequest = {
    plan: initialPlan,
    shouldSearch,
    permissions,
    budgetSeconds,
    linkSeconds,
    ...(timeProfile && breakdown?.isSparse === false
      ? { time: breakdown, samples: timeProfile.profile }
      : { time: null, samples: null }),
  };
  const { plan, variant, comparison, trials } =
    budgetSeconds > 0 && command !== undefined
      ? await tunePlan(builder, { ...tuningRequest, command })
      : { plan: initialPlan, variant: 'hotbench' as const, comparison: null, trials: [] };
  if (shouldSearch && trials.length === 0)
    notes.push('The budget left no time for the search. Raise it, or shorten the benchmark.');
  const fallbacks: BuildVariant[] = shouldSearch && variant === 'hotbench' ? ['pgo-lto'] : [];
  const installed = await installCheckedVariant(builder, plan, [variant, ...fallbacks], commands.check);
  return {
    directory: project.directory,
    commands,
    compiler: `clang ${project.llvm.version}`,
    artifacts: await describeArtifacts(project, {
      artifacts,
      untrained,
      optimized,
      plan,
      binaries: installed.binaries,
    }),
    installedVariant: installed.variant,
    options: [...(usesProbes ? ['probes' as const] : []), ...listPlanOptions(plan)],
    trials,
    comparison,
    notes: [...notes, ...project.state.notes],
    warnings: project.warnings,
    stageSeconds: project.stageSeconds,
  };
}

async function profileByTraining(
  project: Project,
  installer: ArtifactInstaller,
  artifacts: readonly Artifact[],
  command: string | undefined,
): Promise<ProfiledArtifacts> {
  if (command === undefined)
    throw new InputError({ cause: 'there is no profile', hint: 'Give a training command or a profile.' });
  const instrumented = await project.timeStage('instrument', () => instrumentArtifacts(project, artifacts));
  const profiles = await project.timeStage('train', () => trainArtifacts(project, installer, instrumented, command));
  for (const artifact of instrumented.keys()) await installer.install(artifact, artifact.link.output);
  return { profiles, untrained: [...instrumented.keys()].filter((artifact) => !profiles.has(artifact)), notes: [] };
}

async function prepareArtifacts(
  project: Project,
  installer: ArtifactInstaller,
  profiles: ReadonlyMap<Artifact, string>,
  probeCommand: string | undefined,
  { maxFullLtoBytes = MAX_FULL_LTO_BITCODE_BYTES }: BuildRequest,
): Promise<Map<Artifact, PreparedArtifact>> {
  const prepared = await project.timeStage('optimize', () =>
    mapArtifacts(project, [...profiles.keys()], (artifact) =>
      prepareArtifact(project, artifact, profiles.get(artifact) as string, maxFullLtoBytes),
    ),
  );
  if (probeCommand === undefined) return prepared;
  const probed = await project.timeStage('probe', () =>
    probeArtifacts(project, installer, [...prepared.values()], probeCommand),
  );
  return new Map(probed.map((entry) => [entry.artifact, entry]));
}

/** Installs the first of `variants` that passes `check`. Throws the error of the last if none does. */
async function installCheckedVariant(
  builder: PlanBuilder,
  plan: Plan,
  [variant, ...fallbacks]: readonly BuildVariant[],
  check: string | undefined,
): Promise<{ variant: BuildVariant; binaries: VariantBinaries }> {
  const { project, installer } = builder;
  const binaries =
    variant === 'plain' ? builder.getOriginalBinaries() : await builder.build(variant === 'hotbench' ? plan : []);
  for (const [artifact, { binary }] of binaries) await installer.installResult(artifact, binary);
  if (check === undefined) return { variant, binaries };
  try {
    await project.timeStage('check', () => project.runCommand('check', check));
  } catch (error) {
    if (!(error instanceof InputError) || fallbacks.length === 0) throw error;
    project.warnings.push(`The search's build was rejected, because ${error.diagnostic.cause}.`);
    return installCheckedVariant(builder, plan, fallbacks, check);
  }
  installer.assertResultsInstalled();
  return { variant, binaries };
}
