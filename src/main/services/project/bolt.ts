import fs from 'node:fs';
import path from 'node:path';
import pLimit from 'p-limit';
import { InputError } from '../../core/errors.ts';
import { restoreStackHeader, SPARE_HEADER_ASSEMBLY } from '../../platform/elf-stack-header.ts';
import type { Artifact } from './artifacts.ts';
import { disassembleModule } from './compile-units.ts';
import type { ArtifactInstaller } from './installer.ts';
import type { LinkedBinary, VariantBinaries } from './linked-binary.ts';
import type { PreparedArtifact } from './optimize-artifact.ts';
import type { Project } from './project.ts';
import { relinkArtifact } from './relink.ts';

/** Without `-use-gnu-stack`, GNU strip turns the output into a program that crashes. */
const REWRITE_FLAGS = ['-use-gnu-stack', '-no-huge-pages', '-bolt-info=0'];
const OPTIMIZATION_FLAGS = [
  '-reorder-blocks=ext-tsp',
  '-reorder-functions=cdsort',
  '-split-functions',
  '-split-all-cold',
  '-split-eh',
];
const LAYOUT_STEP_BYTES = 16 * 37;
const PAGE_BYTES = 4096;
const LABEL_ARITHMETIC = /(?:ptrto(?:int|addr) \(?|getelementptr [a-z ]*\(?i8, )ptr blockaddress\(/;

/** An offset such as `&&a - &&b` has no relocation, so BOLT would move the labels and keep the offset. */
export async function assertRelocatableLabels(project: Project, { artifact, input }: PreparedArtifact): Promise<void> {
  for (const bitcode of input.modules) {
    const text = fs.readFileSync(project.cache.getPath(await disassembleModule(project, bitcode)), 'latin1');
    if (!LABEL_ARITHMETIC.test(text)) continue;
    const hint = 'Build it without the option bolt.';
    throw new InputError({ cause: `${artifact.name} computes with label addresses, which BOLT cannot update`, hint });
  }
}

/** Profiles linked binaries with BOLT's instrumentation, and reorders their code. */
export class BoltOptimizer {
  readonly #project: Project;
  readonly #installer: ArtifactInstaller;
  readonly #workload: string | undefined;
  /** The tree holds one set of instrumented binaries at a time. */
  readonly #limitRecordings = pLimit(1);

  constructor(project: Project, installer: ArtifactInstaller, workload: string | undefined) {
    this.#project = project;
    this.#installer = installer;
    this.#workload = workload;
  }

  /** Rewrites `binaries` with the profile of `profiled`, which have the same functions. Replaces files in the tree. */
  async optimize(binaries: VariantBinaries, profiled: VariantBinaries): Promise<VariantBinaries> {
    const profiles = await this.#limitRecordings(() => this.#recordProfiles(profiled));
    const entries = Array.from(binaries, async ([artifact, linked], index) => {
      const profile = path.join(profiles, String(index));
      return [
        artifact,
        this.#project.cache.has(profile) ? await this.#rewrite(artifact, linked, profile) : linked,
      ] as const;
    });
    return new Map(await Promise.all(entries));
  }

  #linkWithRelocations(artifact: Artifact, { nativeRequest }: LinkedBinary): Promise<string> {
    const { cache } = this.#project;
    const flags = [
      '-Wl,--emit-relocs',
      '-x',
      'none',
      cache.getPath(cache.put(Buffer.from(SPARE_HEADER_ASSEMBLY), 's')),
    ];
    return relinkArtifact(this.#project, artifact, {
      ...nativeRequest,
      flags: [...(nativeRequest.flags ?? []), ...flags],
    });
  }

  /** Returns a directory with the profile of each of `binaries` that ran, named by its index. */
  async #recordProfiles(binaries: VariantBinaries): Promise<string> {
    const [project, workload] = [this.#project, this.#workload];
    if (workload === undefined)
      throw new InputError({ cause: 'BOLT needs a workload', hint: 'Give one with --train.' });
    const artifacts = [...binaries.keys()];
    const inputs = await Promise.all(Array.from(binaries, (entry) => this.#linkWithRelocations(...entry)));
    return project.cache.getOrCreate([inputs, workload], 'bolt', async (outputDirectory) => {
      const getRawDirectory = (index: number): string => path.join(outputDirectory, `raw-${index}`);
      for (const [index, artifact] of artifacts.entries()) {
        fs.mkdirSync(getRawDirectory(index), { recursive: true });
        const flags = [`-instrumentation-file=${getRawDirectory(index)}/profile`, '-instrumentation-file-append-pid'];
        this.#installer.installUnstripped(
          artifact,
          await this.#runBolt(artifact, inputs[index], ['-instrument', ...flags]),
        );
      }
      await project.runCommand('BOLT training', workload);
      for (const [index, { name }] of artifacts.entries()) {
        const rawNames = fs.readdirSync(getRawDirectory(index));
        if (rawNames.length === 0) continue;
        const merged = await project.runTool(
          'merge-fdata',
          rawNames,
          `merge BOLT's profiles of ${name}`,
          getRawDirectory(index),
        );
        // The order of the lines depends on process IDs.
        fs.writeFileSync(
          path.join(outputDirectory, String(index)),
          `${merged.toString('latin1').trim().split('\n').sort().join('\n')}\n`,
          'latin1',
        );
        fs.rmSync(getRawDirectory(index), { recursive: true });
      }
    });
  }

  async #rewrite(artifact: Artifact, linked: LinkedBinary, profile: string): Promise<LinkedBinary> {
    const { cache } = this.#project;
    const input = await this.#linkWithRelocations(artifact, linked);
    const flags = [`-data=${cache.getPath(profile)}`, ...REWRITE_FLAGS, ...OPTIMIZATION_FLAGS];
    const rewrite = (extraFlags: readonly string[]): Promise<string> =>
      this.#runBolt(artifact, input, [...flags, ...extraFlags], (outputPath) =>
        fs.writeFileSync(
          outputPath,
          restoreStackHeader(fs.readFileSync(outputPath), fs.readFileSync(cache.getPath(input))),
        ),
      );
    const functionNames = listProfiledFunctions(fs.readFileSync(cache.getPath(profile), 'latin1'));
    // BOLT discards the linker's padding, so layouts pad the functions here.
    const linkLayout = (index: number): Promise<string> => {
      const paddings = functionNames
        .filter((_, position) => (position + index) % Math.ceil(functionNames.length / 16) === 0)
        .map((name, position) => `${name}:${((index + position * 5) * LAYOUT_STEP_BYTES) % (PAGE_BYTES / 4)}`);
      return rewrite([`-pad-funcs=${paddings.join(',')}`]);
    };
    return { binary: await rewrite(['-update-debug-sections']), nativeRequest: linked.nativeRequest, linkLayout };
  }

  #runBolt(
    { name }: Artifact,
    input: string,
    flags: readonly string[],
    edit?: (outputPath: string) => void,
  ): Promise<string> {
    const { cache } = this.#project;
    return cache.getOrCreate([input, flags], 'elf', async (outputPath) => {
      await this.#project.runTool(
        'llvm-bolt',
        [cache.getPath(input), ...flags, '-o', outputPath],
        `run BOLT on ${name}`,
      );
      edit?.(outputPath);
    });
  }
}

/** Omits the names that `-pad-funcs`, a list of patterns, cannot express. */
function listProfiledFunctions(profile: string): string[] {
  return [...new Set(Array.from(profile.matchAll(/^1 (\w+(?:\/\d+)?) /gm), ([, name]) => name))];
}
