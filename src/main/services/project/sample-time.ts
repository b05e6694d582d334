import fs from 'node:fs';
import v8 from 'node:v8';
import packageJson from '../../../../package.json' with { type: 'json' };
import { InputError } from '../../core/errors.ts';
import { sampleShellCommand } from '../samples/record.ts';
import type { TimeProfile } from '../samples/time-profile.ts';
import type { Artifact } from './artifacts.ts';
import type { BuildRequest } from './build-request.ts';
import type { ArtifactInstaller } from './installer.ts';
import type { VariantBinaries } from './linked-binary.ts';
import type { Project } from './project.ts';

/** A workload that takes longer than both of these is not run again just to be sampled. */
const MAX_WORKLOAD_SECONDS = 30;
const MAX_BUDGET_FRACTION = 0.25;

export type ProjectSampling =
  { timeProfile: TimeProfile; note?: undefined } | { timeProfile?: undefined; note?: string };

/**
 * Runs the training command, or else the benchmark, under perf with `binaries` installed. The other `artifacts` also
 * count as own code. The result is cached by the binaries and the command.
 */
export async function sampleBinaries(
  project: Project,
  installer: ArtifactInstaller,
  artifacts: readonly Artifact[],
  binaries: VariantBinaries,
  { commands, budgetSeconds }: BuildRequest,
): Promise<ProjectSampling> {
  const { cache, directory, signal } = project;
  const command = commands.train ?? (budgetSeconds > 0 ? commands.bench : undefined);
  if (command === undefined || binaries.size === 0) return {};
  const expectedSeconds = (project.stageSeconds.train as number | undefined) ?? MAX_WORKLOAD_SECONDS;
  if (expectedSeconds > Math.max(MAX_WORKLOAD_SECONDS, MAX_BUDGET_FRACTION * budgetSeconds))
    return {
      note: `Time was not sampled, because training took ${Math.round(expectedSeconds)} s. A budget of ${Math.ceil(expectedSeconds / MAX_BUDGET_FRACTION)} allows it.`,
    };
  const entries = artifacts.map((artifact) => binaries.get(artifact)?.binary ?? artifact.link.output);
  const recordSamples = async (outputPath: string): Promise<void> => {
    project.reportProgress('Sampling time with perf');
    for (const [artifact, { binary }] of binaries) await installer.install(artifact, binary);
    const ownBinaries = entries.map((entry) => cache.getPath(entry));
    const result = await sampleShellCommand(command, { directory, ownBinaries, expectedSeconds }, { signal });
    for (const artifact of binaries.keys()) await installer.install(artifact, artifact.link.output);
    if (result.kind === 'unavailable') throw new InputError({ cause: 'time was not sampled', hint: result.reason });
    project.warnings.push(...result.warnings);
    fs.writeFileSync(outputPath, v8.serialize(result.timeProfile));
  };
  try {
    const key = [entries, command, packageJson.version, process.versions.v8];
    const entry = await cache.getOrCreate(key, 'time', recordSamples);
    return { timeProfile: v8.deserialize(fs.readFileSync(cache.getPath(entry))) as TimeProfile };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { note: `Time was not sampled. ${error.diagnostic.hint}` };
  }
}
