import fs from 'node:fs';
import path from 'node:path';
import packageJson from '../../../../package.json' with { type: 'json' };
import { InputError } from '../../core/errors.ts';
import { computeDigest } from '../../platform/content-cache.ts';
import type { IrFile } from '../../toolchain/opt.ts';
import { createProbeRuntimeSource } from '../../toolchain/probe-runtime.ts';
import { prepareProbes, readProbeResults, type ProbedModule } from '../llvm/probes.ts';
import type { Artifact } from './artifacts.ts';
import { compileSupportObject, disassembleModule } from './compile-units.ts';
import type { ArtifactInstaller } from './installer.ts';
import type { LtoInput } from './lto-build.ts';
import type { Project } from './project.ts';
import { getRelinkArguments, runLinker } from './relink.ts';

/** Unoptimized code generation links several times faster, which outweighs its slower run up to this training time. */
const MAX_SHORT_TRAINING_SECONDS = 5;

interface ArtifactInput {
  artifact: Artifact;
  input: LtoInput;
}

/**
 * Runs the training `command` again with probes at the hot sites of each linked module. Returns `entries` with the
 * results attached to each `input`, or unchanged, with a warning, if that fails.
 */
export async function probeArtifacts<Entry extends ArtifactInput>(
  project: Project,
  installer: ArtifactInstaller,
  entries: readonly Entry[],
  command: string,
): Promise<Entry[]> {
  const { cache } = project;
  const linkedEntries = entries.filter(({ input }) => input.kind === 'full');
  try {
    const key = [linkedEntries.map(({ input }) => input.modules), command, packageJson.version];
    const directory = await cache.getOrCreate(key, 'probed', (outputDirectory) =>
      recordProbes(project, installer, linkedEntries, command, outputDirectory),
    );
    return entries.map((entry) => {
      const module = path.join(directory, getOutputName(linkedEntries.indexOf(entry)));
      return cache.has(module) ? { ...entry, input: { ...entry.input, modules: [module] } } : entry;
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    project.warnings.push(`No values, trip counts or miss rates were recorded: ${error.message}`);
    return [...entries];
  }
}

/** Writes no output for a module that has no hot site. */
async function recordProbes(
  project: Project,
  installer: ArtifactInstaller,
  entries: readonly ArtifactInput[],
  command: string,
  outputDirectory: string,
): Promise<void> {
  fs.mkdirSync(outputDirectory);
  const builds = await project.trackProgress(
    'Inserting probes',
    entries.map((entry) => buildWithProbes(project, entry)),
  );
  const probedBuilds = builds.filter((build) => build !== null);
  if (probedBuilds.length === 0) return;
  try {
    for (const { artifact, binary } of probedBuilds) await installer.install(artifact, binary);
    await project.runCommand('training', command);
  } finally {
    for (const { artifact } of probedBuilds) await installer.install(artifact, artifact.link.output);
  }
  for (const [index, build] of builds.entries()) {
    if (build)
      await assemble(project, readProbeResults(build.module), path.join(outputDirectory, getOutputName(index)));
  }
}

async function buildWithProbes(
  project: Project,
  { artifact, input }: ArtifactInput,
): Promise<{ artifact: Artifact; module: ProbedModule; binary: string } | null> {
  const { cache } = project;
  const bytes = fs.readFileSync(cache.getPath(await disassembleModule(project, input.modules[0])));
  // The tree is writable for the training command, even if that runs in a sandbox with its own temporary directory.
  const tablePath = cache.getPath(`${computeDigest(artifact.name + input.modules[0])}.table`);
  const module = prepareProbes([{ name: artifact.name, bytes }], tablePath, { recounts: true })?.[0];
  if (!module) return null;

  const object = await cache.getOrCreate([tablePath, packageJson.version], 'o', (outputPath) =>
    assemble(project, module.instrumented, outputPath),
  );
  const runtime = await compileSupportObject(
    project,
    artifact,
    createProbeRuntimeSource(tablePath),
    'the probe runtime',
  );

  const codeGenerationLevel = project.stageSeconds.train > MAX_SHORT_TRAINING_SECONDS ? 1 : 0;
  const linkArgs = await getRelinkArguments(project, artifact, {
    getUnitObject: (unit) => (input.units.has(unit) ? null : undefined),
    mergedObjects: [object],
    flags: ['-flto', `-Wl,--lto-O0,--lto-CGO${codeGenerationLevel}`, cache.getPath(runtime)],
  });
  const binary = await cache.getOrCreate(linkArgs, 'elf', (outputPath) =>
    runLinker(project, artifact, [...linkArgs, '-o', outputPath]),
  );
  return { artifact, module, binary };
}

async function assemble(project: Project, ir: IrFile, outputPath: string): Promise<void> {
  const textPath = project.toolchain.writeTempFile('probed.ll', ir.bytes);
  await project.runTool('opt', [textPath, '-o', outputPath], `assemble the probed IR of ${ir.name}`);
  fs.rmSync(textPath);
}

function getOutputName(index: number): string {
  return `${index}.o`;
}
