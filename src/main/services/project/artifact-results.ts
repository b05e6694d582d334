import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { StepRequest } from '../../../shared/pass-description.ts';
import type { ArtifactResult } from '../../../shared/project.ts';
import { summarizeElf } from '../../platform/elf.ts';
import type { Artifact } from './artifacts.ts';
import type { VariantBinaries } from './linked-binary.ts';
import { runPlanSteps, type PreparedArtifact } from './optimize-artifact.ts';
import { listPlanSteps, type Plan } from './plan.ts';
import type { Project } from './project.ts';
import { listUnits } from './records.ts';
import { disassembleModule } from './compile-units.ts';

interface BuildOutputs {
  artifacts: readonly Artifact[];
  untrained: readonly Artifact[];
  optimized: readonly PreparedArtifact[];
  /** Of the `hotbench` variant. */
  plan: Plan;
  /** The binaries that are installed. */
  binaries: VariantBinaries;
}

/** Also copies each optimized artifact's IR and unstripped binary to a stable path in the state directory. */
export async function describeArtifacts(
  project: Project,
  { artifacts, untrained, optimized, plan, binaries }: BuildOutputs,
): Promise<ArtifactResult[]> {
  for (const name of ['modules', 'debug'])
    fs.rmSync(path.join(project.stateDirectory, name), { recursive: true, force: true });
  const describeArtifact = async (artifact: Artifact): Promise<ArtifactResult> => {
    const { name, link } = artifact;
    const prepared = optimized.find((entry) => entry.artifact === artifact);
    const input = prepared?.input;
    const summary = prepared && (await runPlanSteps(project, prepared, plan)).summary;
    const binary = binaries.get(artifact)?.binary;
    const modulePath = path.join('modules', `${name.replaceAll('../', '__/')}.ll`);
    return {
      name,
      status: input ? 'optimized' : untrained.includes(artifact) ? 'not-trained' : 'failed',
      unitCount: listUnits(link).length,
      trainedUnitCount: input?.units.size ?? 0,
      lto: input?.kind ?? null,
      appliedCount: summary?.appliedCount ?? 0,
      missedCount: summary?.missedCount ?? 0,
      modulePath:
        input?.kind === 'full'
          ? publishEntry(project, await disassembleModule(project, input.modules[0]), modulePath)
          : null,
      debugPath: binary ? publishDebugBinary(project, binary) : null,
      steps: prepared ? listPlanSteps(plan, name) : [],
      skippedSteps: summary?.skippedSteps ?? [],
    };
  };
  const results = await Promise.all(artifacts.map(describeArtifact));
  for (const { name, steps, skippedSteps } of results) {
    const unusedSteps = skippedSteps.filter(({ index }) => !results.some((other) => appliesStep(other, steps[index])));
    project.warnings.push(...unusedSteps.map((step) => formatSkippedStep(name, step)));
  }
  return results;
}

/** One list of steps may serve several artifacts, each of which has some of the functions that it names. */
function appliesStep({ steps, skippedSteps }: ArtifactResult, step: StepRequest): boolean {
  return steps.some(
    (other, index) => isDeepStrictEqual(other, step) && skippedSteps.every((skipped) => skipped.index !== index),
  );
}

export function formatSkippedStep(name: string, { index, reason }: ArtifactResult['skippedSteps'][number]): string {
  return `Step ${index + 1} was skipped for ${name}: ${reason.startsWith(`${name}: `) ? reason.slice(name.length + 2) : reason}`;
}

/** Uses the layout in which gdb, perf and llvm-symbolizer look up a build ID. */
function publishDebugBinary(project: Project, binary: string): string | null {
  const buildId = summarizeElf(fs.readFileSync(project.cache.getPath(binary)))?.buildId;
  return buildId
    ? publishEntry(project, binary, `debug/.build-id/${buildId.slice(0, 2)}/${buildId.slice(2)}.debug`)
    : null;
}

function publishEntry({ cache, stateDirectory }: Project, entry: string, relativePath: string): string {
  const file = path.join(stateDirectory, relativePath);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.copyFileSync(cache.getPath(entry), file, fs.constants.COPYFILE_FICLONE);
  return file;
}
