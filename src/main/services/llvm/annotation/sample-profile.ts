import type { ProfileMatch } from '../../../../shared/profile-match.ts';
import { InputError } from '../../../core/errors.ts';
import { computeProfileMatch } from './profile-match.ts';
import { listDefinitions } from '../../../formats/llvm/annotation/definitions.ts';
import {
  addUseSampleProfileAttribute,
  getStartLocation,
  hasDebugInfo,
  hasDiscriminators,
  hasPseudoProbes,
  resolveMd5Names,
} from '../../../formats/llvm/annotation/sample-loader.ts';
import { runOpt, type IrFile } from '../../../toolchain/opt.ts';
import { parseIr, transformIr } from '../ir-files.ts';
import { indexProfile, withProfileText, type ProfileFile } from './profile-file.ts';
import { MAX_VALUES_PER_SITE } from '../../../toolchain/value-profile-limits.ts';
import type { Toolchain } from '../../../toolchain/toolchain.ts';

/** Sample profiles have no CFG hash. A function is mismatched if less than this percentage of its samples apply. */
const MIN_COVERAGE_PERCENT = 60;

/** Preserves the CFG: inlining and indirect call promotion are disabled in the sample loader. */
export async function applySamples(
  toolchain: Toolchain,
  unannotated: IrFile,
  inputProfile: ProfileFile,
): Promise<{ annotated: IrFile; match: ProfileMatch }> {
  if (!hasDebugInfo(parseIr(unannotated))) {
    const cause = 'a sample profile is keyed by source line, but the module has no debug information';
    throw new InputError({ file: unannotated.name, cause, hint: 'Pass the source, or build with -gline-tables-only.' });
  }
  const hasMd5Names = inputProfile.records.every(({ symbol }) => /^\d+$/.test(symbol));
  const profile = hasMd5Names
    ? withProfileText(inputProfile, resolveMd5Names(parseIr(unannotated), inputProfile.text))
    : inputProfile;
  const annotated = await runOpt(toolchain, transformIr(unannotated, addUseSampleProfileAttribute), [
    `-passes=${[...getLocationPasses(unannotated, profile), 'sample-profile'].join()}`,
    `-sample-profile-file=${toolchain.writeTempFile('run.prof', await indexProfile(toolchain, profile))}`,
    '-disable-sample-loader-inlining',
    '-sample-profile-use-profi',
    `-sample-profile-icp-max-prom=${MAX_VALUES_PER_SITE}`,
    `-sample-profile-check-sample-coverage=${MIN_COVERAGE_PERCENT}`,
  ]);
  return {
    annotated,
    match: computeProfileMatch(annotated, profile, {
      shiftedFunctions: findLowCoverageFunctions(annotated, annotated.warnings),
    }),
  };
}

/** Returns the passes that add the pseudo probes or discriminators by which `profile` identifies blocks. */
function getLocationPasses(ir: IrFile, profile: ProfileFile): string[] {
  const module = parseIr(ir);
  if (profile.text.includes('\n !CFGChecksum: ')) return hasPseudoProbes(module) ? [] : ['pseudo-probe'];
  return /^ +\d+\.\d+:/m.test(profile.text) && !hasDiscriminators(module) ? ['function(add-discriminators)'] : [];
}

/** Returns the functions that have a coverage warning. `warnings` identifies each by its file and start line. */
function findLowCoverageFunctions(ir: IrFile, warnings: string): Set<string> {
  const warningMatches = warnings.matchAll(/warning: (.*:\d+): \d+ of \d+ available profile samples/g);
  const warningLocations = new Set(Array.from(warningMatches, (match) => match[1]));
  const module = parseIr(ir);
  const definitions = listDefinitions(module).filter((definition) =>
    warningLocations.has(getStartLocation(module, definition) ?? ''),
  );
  return new Set(definitions.map(({ linkageName }) => linkageName));
}
