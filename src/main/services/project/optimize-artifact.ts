import fs from 'node:fs';
import { isSharedLibrary, type Artifact } from './artifacts.ts';
import { enableAvx2 } from './cpu-features.ts';
import { assertExportsPreserved } from './exported-symbols.ts';
import { importExternTemplates, removeExternTemplateCounts } from './extern-templates.ts';
import { getLtoFlags } from './link-options.ts';
import type { LinkedBinary } from './linked-binary.ts';
import { linkLtoInput, prepareLtoInput, type LtoInput } from './lto-build.ts';
import { listPlanOptions, listPlanSteps, type Plan } from './plan.ts';
import type { Project } from './project.ts';
import { protectReplacedFunctions } from './replaced-functions.ts';
import { runPasses, type PassSummary } from './run-passes.ts';
import { findTrainedUnits } from './trained-units.ts';

/** Textual IR is about six times the size of bitcode, and one module may hold 512 MiB of it. */
export const MAX_FULL_LTO_BITCODE_BYTES = 64 << 20;

export interface PreparedArtifact {
  artifact: Artifact;
  /** `baselineInput` with the C++ library's templates and the probes' results, which the steps start from. */
  input: LtoInput;
  /** The code after PGO, as the user could build it without Hotbench. */
  baselineInput: LtoInput;
}

/** Applies `profile` to the units of `artifact`. */
export async function prepareArtifact(
  project: Project,
  artifact: Artifact,
  profile: string,
  maxFullLtoBytes: number,
): Promise<PreparedArtifact> {
  const units = await findTrainedUnits(project, artifact, profile);
  const bitcodeBytes = [...units].reduce(
    (sum, { bitcode }) => sum + fs.statSync(project.cache.getPath(bitcode)).size,
    0,
  );
  const baselineInput = await prepareLtoInput(
    project,
    artifact,
    units,
    await removeExternTemplateCounts(project, profile),
    bitcodeBytes > maxFullLtoBytes ? 'thin' : 'full',
  );
  const input = await importExternTemplates(project, artifact, baselineInput, profile);
  return { artifact, baselineInput, input: await protectReplacedFunctions(project, artifact, input) };
}

/** Runs the steps and the link-time optimization of `plan` on one artifact. */
export async function linkPlan(project: Project, prepared: PreparedArtifact, plan: Plan): Promise<LinkedBinary> {
  const { artifact } = prepared;
  const options = listPlanOptions(plan);
  const { output } = await runPlanSteps(project, prepared, plan);
  const input = options.includes('avx2') ? await enableAvx2(project, artifact, output) : output;
  project.reportProgress(`Linking ${artifact.name}`);
  const linked = await linkLtoInput(project, artifact, input, getLtoFlags(options));
  if (isSharedLibrary(artifact)) await assertExportsPreserved(project, artifact, linked.binary);
  return linked;
}

export async function runPlanSteps(
  project: Project,
  { artifact, input, baselineInput }: PreparedArtifact,
  plan: Plan,
): Promise<{ output: LtoInput; summary: PassSummary }> {
  const { cache } = project;
  const steps = listPlanSteps(plan, artifact.name);
  if (steps.length === 0)
    return { output: baselineInput, summary: { appliedCount: 0, missedCount: 0, skippedSteps: [] } };
  const { output, summary } = await runPasses(project, artifact.name, input, steps);
  // Named by content, so that steps which give the same code share one link.
  const modules = output.modules.map((entry) => cache.put(fs.readFileSync(cache.getPath(entry)), 'o'));
  return { output: { ...output, modules }, summary };
}
