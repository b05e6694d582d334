import type { ProfileMatch } from '../../../../shared/profile-match.ts';
import { InputError } from '../../../core/errors.ts';
import { isBetterMatch, isCompleteMatch } from '../../../core/profile/match.ts';
import { computeProfileMatch, prependCause } from './profile-match.ts';
import { attributeRecords, type MatchEvidence } from './record-attribution.ts';
import { findEquivalentPaths } from './source-paths.ts';
import { readInstrumentedHash } from '../../../formats/llvm/annotation/cfg-hashes.ts';
import { restoreExactWeights } from '../../../formats/llvm/annotation/front-end-weights.ts';
import { isFromFrontEnd } from '../../../formats/llvm/annotation/producer.ts';
import { compileFrontEndIr, type CompileCommand } from '../../../toolchain/compile.ts';
import { runOpt, type IrFile } from '../../../toolchain/opt.ts';
import { writeEmptyProfile } from '../../../toolchain/profdata.ts';
import { parseIr, transformIr } from '../ir-files.ts';
import { ignoreInputError } from '../../../platform/process.ts';
import { decodeUtf8, replaceSourcePath } from '../../../formats/llvm/annotation/profile-text.ts';
import { indexProfile, withProfileText, type ProfileFile } from './profile-file.ts';
import { applySamples } from './sample-profile.ts';
import { unsplitCriticalEdges } from '../../../formats/llvm/annotation/split-edges.ts';
import {
  hasBranchWeights,
  isAnnotated,
  isInstrumented,
  hasSameSummary,
  stripProfile,
} from '../../../formats/llvm/annotation/strip-profile.ts';
import { ALL_VALUES_OPTIONS } from '../../../toolchain/value-profile-limits.ts';
import type { Toolchain } from '../../../toolchain/toolchain.ts';

export interface Annotation {
  /** The module without a profile. */
  unannotated: IrFile;
  annotated: IrFile;
  match: ProfileMatch;
}

/** `-print-pipeline-passes` omits the thresholds of the pre-instrumentation inliner, so they are passed as flags. */
const PRE_INLINER_FLAGS = ['-inline-threshold=75', '-inlinehint-threshold=325', '-inline-cold-callsite-threshold=325'];

/** Annotates `ir` with `profile`, replacing any existing profile metadata. */
export async function annotateIr(toolchain: Toolchain, ir: IrFile, profile: ProfileFile): Promise<Annotation> {
  if (profile.kind === 'front-end') {
    throw new InputError({
      file: ir.name,
      cause: 'a front-end profile (-fprofile-instr-generate) can only be applied to C or C++ source',
      hint: 'Pass the source file, or collect the profile with -fprofile-generate.',
    });
  }
  toolchain.options.progress?.(`Applying the profile to ${ir.name}`);
  const unannotated = await removeProfile(toolchain, ir);
  if (profile.kind === 'sample') return { unannotated, ...(await applySamples(toolchain, unannotated, profile)) };
  if (isAnnotated(parseIr(ir))) return reannotateIr(toolchain, ir, unannotated, profile);
  const directAnnotation = await applyCounters(toolchain, unannotated, profile);
  if (directAnnotation.match.status === 'fits' || !isFromFrontEnd(parseIr(unannotated))) return directAnnotation;
  const optimizedAnnotation = await applyCounters(
    toolchain,
    await runPreInstrumentationPipeline(toolchain, unannotated),
    profile,
  );
  return isBetterMatch(optimizedAnnotation.match, directAnnotation.match) ? optimizedAnnotation : directAnnotation;
}

/** Returns `ir` without its profile. Throws if it is instrumented. */
export async function removeProfile(toolchain: Toolchain, ir: IrFile): Promise<IrFile> {
  if (isInstrumented(parseIr(ir))) {
    const hint = 'Pass the source, or IR built without -fprofile-generate.';
    throw new InputError({ file: ir.name, cause: 'the module is already instrumented', hint });
  }
  // `opt` drops the metadata nodes that are no longer referenced, so that the result does not depend on the profile.
  return isAnnotated(parseIr(ir)) ? runOpt(toolchain, transformIr(ir, stripProfile)) : ir;
}

/** Compiles the source of `command` with the front-end `inputProfile`, which only clang can apply. */
export async function compileWithProfile(
  toolchain: Toolchain,
  command: CompileCommand,
  inputProfile: ProfileFile,
): Promise<Annotation> {
  const compileWithProfile = async (profilePath?: string): Promise<IrFile> =>
    transformIr(await compileFrontEndIr(toolchain, command, profilePath), restoreExactWeights);
  const unannotated = await compileWithProfile();
  return annotateWithBestSourcePath(inputProfile, async (profile) => {
    const annotated = await compileWithProfile(
      toolchain.writeTempFile('run.profdata', await indexProfile(toolchain, profile, command.major)),
    );
    return { unannotated, annotated, match: computeProfileMatch(annotated, profile) };
  });
}

/** Applies a `profile` recorded from `unannotated`, the stripped `original`. An annotated `original` keeps its CFG. */
export async function annotateRecorded(
  toolchain: Toolchain,
  original: IrFile,
  unannotated: IrFile,
  profile: ProfileFile,
): Promise<Annotation> {
  const result = await applyCounters(toolchain, unannotated, profile);
  return isAnnotated(parseIr(original))
    ? {
        ...result,
        annotated: transformIr(result.annotated, (module) => unsplitCriticalEdges(module, parseIr(unannotated))),
      }
    : result;
}

/** Runs `tryProfile` with `profile` and, if the match is incomplete, with the module's source path in place of its one equivalent. */
async function annotateWithBestSourcePath(
  profile: ProfileFile,
  tryProfile: (profile: ProfileFile) => Promise<Annotation>,
): Promise<Annotation> {
  const annotation = await tryProfile(profile);
  if (annotation.match.status === 'fits') return annotation;
  const { source, isProfiled } = attributeRecords(parseIr(annotation.annotated), profile);
  const profilePaths = isProfiled ? findEquivalentPaths(source, profile.records) : [];
  if (profilePaths.length !== 1) return annotation;
  const text = replaceSourcePath(profile.kind, `\n${profile.text}`, profilePaths[0], source).slice(1);
  const remappedResult = await tryProfile(withProfileText(profile, text));
  const countMissing = ({ match }: Annotation): number =>
    match.functions.filter(({ status }) => status === 'missing').length;
  if (countMissing(remappedResult) >= countMissing(annotation)) return annotation;
  const message = `Mapped the source path "${decodeUtf8(profilePaths[0])}" in the profile to "${decodeUtf8(source)}".`;
  return { ...remappedResult, match: prependCause(remappedResult.match, { kind: 'source-path', message }) };
}

function applyCounters(toolchain: Toolchain, unannotated: IrFile, inputProfile: ProfileFile): Promise<Annotation> {
  let instrumented: IrFile | undefined;
  return annotateWithBestSourcePath(inputProfile, async (profile) => {
    const file = toolchain.writeTempFile('run.profdata', await indexProfile(toolchain, profile, unannotated.major));
    const annotated = await runOpt(toolchain, unannotated, [
      '-passes=pgo-instr-use',
      `-pgo-test-profile-file=${file}`,
      ...ALL_VALUES_OPTIONS,
      ...(toolchain.options.isInputVerified ? ['-disable-verify'] : []),
    ]);
    // CFG hashes cost another run of `opt`, so compute them only if the match requires one.
    let needsHashes = false;
    const match = computeProfileMatch(annotated, profile, { getCfgHash: () => ((needsHashes = true), null) });
    if (!needsHashes) return { unannotated, annotated, match };
    const module = parseIr((instrumented ??= await runOpt(toolchain, unannotated, ['-passes=pgo-instr-gen'])));
    const evidence: MatchEvidence = { getCfgHash: (name) => readInstrumentedHash(module, name) };
    return { unannotated, annotated, match: computeProfileMatch(annotated, profile, evidence) };
  });
}

/** `profile` was recorded either from the annotated `original` or from the module before annotation. Tries both. */
async function reannotateIr(
  toolchain: Toolchain,
  original: IrFile,
  unannotated: IrFile,
  profile: ProfileFile,
): Promise<Annotation> {
  const recordedResult = await annotateRecorded(toolchain, original, unannotated, profile);
  const rejoinedIr = transformIr(unannotated, unsplitCriticalEdges);
  if (isCompleteMatch(recordedResult.match) && rejoinedIr.bytes !== unannotated.bytes) return recordedResult;
  const restoredResult = await applyCounters(toolchain, rejoinedIr, profile).catch(ignoreInputError);
  const result =
    restoredResult && isBetterMatch(restoredResult.match, recordedResult.match) ? restoredResult : recordedResult;
  if (hasSameSummary(parseIr(original), parseIr(result.annotated)))
    return { ...result, annotated: original, match: computeProfileMatch(original, profile) };
  if (!hasBranchWeights(parseIr(original))) return result;
  const message =
    'The module was already annotated, which overwrote any branch hints that determined counter placement, so the counters cannot be assigned to edges. Pass the source or the unannotated module, or record a profile from this one.';
  return { ...result, match: { ...prependCause(result.match, { kind: 'annotated', message }), status: 'unfit' } };
}

/** Runs the -O2 pipeline on `ir` up to, but not including, `pgo-instr-use`. */
export async function runPreInstrumentationPipeline(toolchain: Toolchain, ir: IrFile): Promise<IrFile> {
  const file = await writeEmptyProfile(toolchain, ir.major);
  const flags = ['-pgo-kind=pgo-instr-use-pipeline', `-profile-file=${file}`, '-print-pipeline-passes'];
  const pipeline = await runOpt(toolchain, { ...ir, bytes: Buffer.alloc(0) }, [
    '-passes=default<O2>',
    ...flags,
    '-disable-output',
  ]);
  return runOpt(toolchain, ir, [
    `-passes=${pipeline.bytes.toString().split(',pgo-instr-use')[0]}`,
    ...PRE_INLINER_FLAGS,
  ]);
}
