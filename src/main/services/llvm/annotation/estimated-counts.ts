import type { MismatchCause, ProfileMatch } from '../../../../shared/profile-match.ts';
import { InputError } from '../../../core/errors.ts';
import type { LineProfile } from '../../../core/estimates/line-profile.ts';
import { groupBy } from '../../../core/group-by.ts';
import { sumCounts } from '../../../core/profile/profile.ts';
import { LineCountAnnotator, type LineMatch } from '../../../formats/llvm/annotation/line-counts.ts';
import { hasDebugInfo } from '../../../formats/llvm/annotation/sample-loader.ts';
import { runOpt, type IrFile } from '../../../toolchain/opt.ts';
import type { Toolchain } from '../../../toolchain/toolchain.ts';
import { parseIr, transformIr } from '../ir-files.ts';
import { removeProfile, type Annotation } from './annotate.ts';
import { MOVED_LINES_CAUSE, summarizeWithOrphans } from './profile-match.ts';

/** Annotates `modules`, which form one program, with the counts that `profile` gives their source lines. */
export async function applyLineProfile(
  toolchain: Toolchain,
  modules: readonly IrFile[],
  profile: LineProfile,
): Promise<{ annotations: Annotation[]; match: ProfileMatch }> {
  if (!modules.some((ir) => hasDebugInfo(parseIr(ir)))) {
    const cause = 'the profile is keyed by source line, but the module has no debug information';
    throw new InputError({
      file: modules[0].name,
      cause,
      hint: 'Pass the source together with the profile, or compile it with -gline-tables-only.',
    });
  }
  const annotator = new LineCountAnnotator(profile);
  const annotations: Annotation[] = [];
  const lineMatches: LineMatch[] = [];
  for (const ir of modules) {
    toolchain.options.progress?.(`Estimating the counts of ${ir.name}`);
    const stripped = await removeProfile(toolchain, ir);
    // Hints are the prior where samples are few. Lowered later, they would overwrite the estimates.
    const hasHints = stripped.bytes.includes('@llvm.expect.');
    const unannotated = hasHints ? await runOpt(toolchain, stripped, ['-passes=function(lower-expect)']) : stripped;
    const annotated = transformIr(unannotated, (module) => lineMatches.push(annotator.annotate(module)));
    annotations.push({ unannotated, annotated, match: summarizeLineMatches(lineMatches.slice(-1), profile) });
  }
  return { annotations, match: summarizeLineMatches(lineMatches, profile) };
}

/** Combines the `matches` of the modules of one program. */
export function summarizeLineMatches(matches: readonly LineMatch[], profile: LineProfile): ProfileMatch {
  // An inline function is in every module that uses it.
  const functionsByKey = groupBy(
    matches.flatMap(({ functions }) => functions),
    ({ name, totalCount }) => `${totalCount} ${name}`,
  );
  const functions = Array.from(functionsByKey.values(), ([func]) => func);
  const names = new Set(functions.map(({ name }) => name));
  const orphans = matches.flatMap((match) => match.orphans).filter(({ name }) => !names.has(name));
  const match = summarizeWithOrphans(functions, orphans, [
    ...(functions.some(({ status }) => status === 'mismatched') ? [MOVED_LINES_CAUSE] : []),
    ...(functions.length === 0 ? [describeAbsence(profile)] : []),
  ]);
  if (functions.length === 0) return { ...match, status: 'unfit', matchedFraction: 0 };
  if (match.matchedFraction === 0) return match;
  const sampleCount = sumCounts(functions.map(({ status, totalCount }) => (status === 'matched' ? totalCount : 0)));
  const message =
    profile.source === 'gcov'
      ? "The counts are estimates, mapped from gcov's counts by source line."
      : `The counts are estimates from ${sampleCount} samples, and only their ratios are meaningful. Functions without samples have unknown counts.`;
  return { ...match, causes: [...match.causes, { kind: 'estimated', message }] };
}

function describeAbsence({ unmappedBinaries }: LineProfile): MismatchCause {
  const sentences = [
    'The profile has no source line of this code, so it is from another program or the code did not run long enough.',
    ...unmappedBinaries.map((problem) => `${problem}.`),
    ...(unmappedBinaries.length > 0
      ? ['If one of these has the code, pass the profiled build, with -g, as --binary.']
      : []),
  ];
  return { kind: 'absent', message: sentences.join(' ') };
}
