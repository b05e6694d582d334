import fs from 'node:fs';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import packageJson from '../../../../package.json' with { type: 'json' };
import type { StepRequest } from '../../../shared/pass-description.ts';
import type { ArtifactResult } from '../../../shared/project.ts';
import type { Module } from '../../core/ir/module.ts';
import { DEFAULT_PIPELINES, openModule } from '../../formats/registry.ts';
import { optimizeModule } from '../optimize.ts';
import { disassembleModule } from './compile-units.ts';
import type { LtoInput } from './lto-build.ts';
import type { Project } from './project.ts';

export const DEFAULT_PROJECT_STEPS: readonly StepRequest[] = [{ passes: [...DEFAULT_PIPELINES.llvm] }];

/** Given a name that ends in .bc, the clang driver would optimize the module again before the link. */
const BITCODE_NAME = 'module.o';
const SUMMARY_NAME = 'summary.json';

/** By content-addressed path. Steps never modify their input, so each module is indexed and verified only once. */
const openedModules = new LRUCache<string, Module>({ maxSize: 256 << 20, ttl: 10 * 60_000, ttlAutopurge: true });

export interface PassSummary {
  appliedCount: number;
  missedCount: number;
  /** Indexes of the steps that apply to no module. */
  skippedSteps: ArtifactResult['skippedSteps'];
}

/** Runs `steps` on each module of `input`. `name` identifies the artifact in messages. */
export async function runPasses(
  project: Project,
  name: string,
  input: LtoInput,
  steps: readonly StepRequest[],
): Promise<{ output: LtoInput; summary: PassSummary }> {
  const entries = await project.trackProgress(
    `Running the passes on ${name}`,
    input.modules.map((bitcode) => runPassesOnModule(project, name, bitcode, input.kind, steps)),
  );
  const summaries: PassSummary[] = entries.map((entry) =>
    JSON.parse(fs.readFileSync(project.cache.getPath(path.join(entry, SUMMARY_NAME)), 'utf8')),
  );
  const isSkippedEverywhere = ({ index }: { index: number }): boolean =>
    summaries.every(({ skippedSteps }) => skippedSteps.some((step) => step.index === index));
  return {
    output: { ...input, modules: entries.map((entry) => path.join(entry, BITCODE_NAME)) },
    summary: {
      appliedCount: summaries.reduce((sum, { appliedCount }) => sum + appliedCount, 0),
      missedCount: summaries.reduce((sum, { missedCount }) => sum + missedCount, 0),
      skippedSteps: summaries[0].skippedSteps.filter(isSkippedEverywhere),
    },
  };
}

async function runPassesOnModule(
  project: Project,
  name: string,
  bitcode: string,
  kind: LtoInput['kind'],
  steps: readonly StepRequest[],
): Promise<string> {
  const { cache, toolchain } = project;
  const text = await disassembleModule(project, bitcode);
  return cache.getOrCreate([text, steps, packageJson.version], 'optimized', async (outputDirectory) => {
    const textPath = toolchain.createTempPath('optimized.ll');
    const summary = await project.runBlocking(() =>
      optimizeFile(openCachedModule(name, cache.getPath(text)), textPath, steps),
    );
    fs.mkdirSync(outputDirectory);
    fs.writeFileSync(path.join(outputDirectory, SUMMARY_NAME), JSON.stringify(summary));
    const args = [
      ...(kind === 'thin' ? ['-module-summary'] : []),
      textPath,
      '-o',
      path.join(outputDirectory, BITCODE_NAME),
    ];
    await project.runTool('opt', args, `assemble the optimized IR of ${name}`);
    fs.rmSync(textPath);
  });
}

export function openCachedModule(name: string, cachePath: string): Module {
  let module = openedModules.get(cachePath);
  if (module?.fileName !== name) {
    const bytes = fs.readFileSync(cachePath);
    module = openModule({ name, bytes });
    openedModules.set(cachePath, module, { size: bytes.length });
  }
  return module;
}

function optimizeFile(input: Module, outputPath: string, steps: readonly StepRequest[]): PassSummary {
  const skippedSteps: PassSummary['skippedSteps'] = [];
  const onSkip = (index: number, reason: string): void => void skippedSteps.push({ index, reason });
  const result = optimizeModule(input, { steps, onSkip });
  fs.writeFileSync(outputPath, Buffer.concat([...result.output.write()]));
  const remarks = result.steps.flatMap((step) => step.remarks);
  const appliedCount = remarks.filter(({ kind }) => kind === 'applied').length;
  return { appliedCount, missedCount: remarks.length - appliedCount, skippedSteps };
}
