import { BUILD_OPTIONS, type BuildOption } from '../../../shared/build-options.ts';
import { isSharedLibrary, type Artifact } from './artifacts.ts';
import { assertRelocatableLabels, BoltOptimizer } from './bolt.ts';
import { getHeapLinkInputs } from './heap.ts';
import type { ArtifactInstaller } from './installer.ts';
import { createLinkedBinary, type LinkedBinary, type VariantBinaries } from './linked-binary.ts';
import { linkPlan, type PreparedArtifact } from './optimize-artifact.ts';
import { listPlanOptions, type Plan } from './plan.ts';
import type { Project } from './project.ts';
import { relinkArtifact } from './relink.ts';

/** Builds the binaries of a plan. Every stage is cached by its inputs, so plans share what they have in common. */
export class PlanBuilder {
  readonly project: Project;
  readonly installer: ArtifactInstaller;
  readonly prepared: readonly PreparedArtifact[];
  readonly #bolt: BoltOptimizer;

  /** `workload` is the command that BOLT profiles. */
  constructor(
    project: Project,
    installer: ArtifactInstaller,
    prepared: readonly PreparedArtifact[],
    workload?: string,
  ) {
    this.project = project;
    this.installer = installer;
    this.prepared = prepared;
    this.#bolt = new BoltOptimizer(project, installer, workload);
  }

  /** The project's own build. */
  getOriginalBinaries(): VariantBinaries {
    return new Map(
      this.prepared.map(({ artifact }) => [
        artifact,
        createLinkedBinary(this.project, artifact, artifact.link.output, { getUnitObject: () => undefined }),
      ]),
    );
  }

  async build(plan: Plan): Promise<VariantBinaries> {
    const options = listPlanOptions(plan);
    const linked = await this.#mapArtifacts((prepared) => linkPlan(this.project, prepared, plan));
    const binaries = await this.#mapArtifacts(({ artifact }) =>
      this.#addHeapOption(artifact, linked.get(artifact) as LinkedBinary, options),
    );
    if (!options.includes('bolt')) return binaries;
    for (const prepared of this.prepared) await assertRelocatableLabels(this.project, prepared);
    return this.#bolt.optimize(binaries, linked);
  }

  async #addHeapOption(
    artifact: Artifact,
    linked: LinkedBinary,
    options: readonly BuildOption[],
  ): Promise<LinkedBinary> {
    const option = options.find((name) => BUILD_OPTIONS[name].category === 'heap');
    // Only an executable may choose the allocator of its process.
    if (option === undefined || isSharedLibrary(artifact)) return linked;
    const request = { ...linked.nativeRequest, ...(await getHeapLinkInputs(this.project, artifact, option)) };
    return createLinkedBinary(this.project, artifact, await relinkArtifact(this.project, artifact, request), request);
  }

  async #mapArtifacts(task: (prepared: PreparedArtifact) => Promise<LinkedBinary>): Promise<VariantBinaries> {
    return new Map(await Promise.all(this.prepared.map(async (entry) => [entry.artifact, await task(entry)] as const)));
  }
}
