import fs from 'node:fs';
import type { Artifact } from './artifacts.ts';
import { readEstimates } from './estimate.ts';
import type { Project } from './project.ts';
import { listUnits, type UnitRecord } from './records.ts';

/** `llvm-nm --print-file-name` on a function. */
const FUNCTION_SYMBOL_LINE = /([0-9a-f]{32}\.bc): +[-0-9a-f]* [TtW] (.+)$/gm;

/**
 * Returns the units of `artifact` to optimize with `profile`. The others keep the objects of the original build,
 * because a profile would mark all their code cold, and so optimize it for size.
 */
export async function findTrainedUnits(
  project: Project,
  artifact: Artifact,
  profile: string,
): Promise<Set<UnitRecord>> {
  const { cache } = project;
  const units = listUnits(artifact.link);
  const bitcodes = [...new Set(units.map(({ bitcode }) => bitcode))];
  const entry = await cache.getOrCreate([profile, bitcodes], 'untrained', async (outputPath) => {
    const paths = bitcodes.map((bitcode) => cache.getPath(bitcode));
    const [executedNames, symbols] = await Promise.all([
      listExecutedFunctions(project, profile),
      project.runTool(
        'llvm-nm',
        ['--defined-only', '--print-file-name', ...paths],
        `list the functions of ${artifact.name}`,
      ),
    ]);
    const isTrainedByBitcode = new Map<string, boolean>();
    for (const [, bitcode, name] of symbols.toString().matchAll(FUNCTION_SYMBOL_LINE)) {
      isTrainedByBitcode.set(bitcode, isTrainedByBitcode.get(bitcode) || executedNames.has(name));
    }
    // A unit that holds only data has no entry, and is linked into the optimized module.
    fs.writeFileSync(outputPath, bitcodes.filter((bitcode) => isTrainedByBitcode.get(bitcode) === false).join('\n'));
  });
  const untrainedBitcodes = new Set(fs.readFileSync(cache.getPath(entry), 'utf8').split('\n'));
  return new Set(
    units.filter(({ bitcode, hasReusableObject }) => !hasReusableObject || !untrainedBitcodes.has(bitcode)),
  );
}

/** Static functions are listed without the source path that precedes them in the profile. */
export async function listExecutedFunctions(project: Project, profile: string): Promise<Set<string>> {
  const estimates = readEstimates(project, profile);
  if (estimates) return new Set(estimates.executedNames);
  const output = await project.runTool(
    'llvm-profdata',
    ['show', '--covered', project.cache.getPath(profile)],
    'read the profile',
  );
  return new Set(output.toString().match(/[^;\n]+$/gm));
}
