import type { ProfileKind } from '../../../../shared/profile-match.ts';
import { InputError } from '../../../core/errors.ts';
import type { InputFile } from '../../../formats/format.ts';
import { readIndexedProfileVersion, normalizeLines, detectProfileKind } from '../../../formats/input-kind.ts';
import { convertPerfData, runProfdataMerge } from '../../../toolchain/profdata.ts';
import { parseProfileRecords, type ProfileRecord } from '../../../formats/llvm/annotation/profile-text.ts';
import { assertHasCounts, createNoCountsError } from '../../../formats/llvm/annotation/profile-variants.ts';
import type { Toolchain } from '../../../toolchain/toolchain.ts';

/** An LLVM profile, merged from one or more input files. */
export interface ProfileFile {
  kind: ProfileKind;
  /** LLVM's text format, which every version reads, decoded as Latin-1. */
  text: string;
  /** The indexed format from `llvm-profdata`. Undefined after `text` is edited. */
  indexed?: Buffer;
  records: ProfileRecord[];
  /** Format version of the first input file if it is an indexed profile, else null. */
  formatVersion: number | null;
}

const KIND_DESCRIPTIONS: Record<ProfileKind, string> = {
  ir: 'an IR profile (-fprofile-generate)',
  'front-end': 'a front-end profile (-fprofile-instr-generate)',
  sample: 'a sample profile',
};

/** `binary` is the executable that a perf.data input was recorded from. */
export async function mergeProfileFiles(
  toolchain: Toolchain,
  inputFiles: readonly InputFile[],
  binary?: string,
): Promise<ProfileFile> {
  const files: InputFile[] = [];
  for (const file of inputFiles)
    files.push(detectProfileKind(file.bytes) === 'perf' ? await convertPerfData(toolchain, file, binary) : file);
  assertHasCounts(files);
  const kind = getCommonKind(files);
  // Flatten, because the samples of an inlined callee are nested in its caller's record.
  const flags = kind === 'sample' ? ['--sample', '--convert-sample-profile-layout=flat'] : [];
  const indexed = await runProfdataMerge(
    toolchain,
    files.map(({ name, bytes }) => ({ name, bytes: normalizeTextProfile(bytes) })),
    kind === 'sample' ? [...flags, '--extbinary'] : flags,
  );
  const text = (
    await runProfdataMerge(toolchain, [{ name: files[0].name, bytes: indexed }], [...flags, '--text'])
  ).toString('latin1');
  const records = parseProfileRecords(kind, text);
  if (records.length === 0) throw createNoCountsError(files[0], text);
  return { kind, text, indexed, records, formatVersion: readIndexedProfileVersion(files[0].bytes) };
}

/** Returns `profile` with the edited `text`. */
export function withProfileText(profile: ProfileFile, text: string): ProfileFile {
  return { ...profile, text, indexed: undefined, records: parseProfileRecords(profile.kind, text) };
}

/** Serializes `profile` for LLVM `major`. Older versions reject a newer index, so theirs is rebuilt from text. */
export async function indexProfile(toolchain: Toolchain, profile: ProfileFile, major?: number): Promise<Buffer> {
  if (profile.kind === 'sample') return toBytes(profile.text);
  if (profile.indexed && toolchain.findTool('llvm-profdata', major) === toolchain.findTool('llvm-profdata'))
    return profile.indexed;
  return runProfdataMerge(toolchain, [{ name: 'the profile', bytes: toBytes(profile.text) }], [], major);
}

/** Throws if `files` differ in kind: `llvm-profdata` would silently merge them into an invalid profile. */
function getCommonKind(files: readonly InputFile[]): ProfileKind {
  const kinds = files.map(detectKind);
  const mismatchIndex = kinds.findIndex((kind) => kind !== kinds[0]);
  if (mismatchIndex < 0) return kinds[0];
  throw new InputError({
    file: files[mismatchIndex].name,
    cause: `this is ${KIND_DESCRIPTIONS[kinds[mismatchIndex]]}, but ${files[0].name} is ${KIND_DESCRIPTIONS[kinds[0]]}`,
    hint: 'Profiles of different kinds cannot be merged: import them separately.',
  });
}

function detectKind({ name, bytes }: InputFile): ProfileKind {
  const kind = detectProfileKind(bytes);
  if (kind !== null && kind !== 'perf') return kind;
  if (bytes.length === 0) {
    const hint = 'A program writes its profile only when it returns from main or calls exit.';
    throw new InputError({ file: name, cause: 'the profile is empty', hint });
  }
  const hint = 'Pass a .profraw, .profdata, text or sample profile, perf.data, or .gcda.';
  throw new InputError({ file: name, cause: 'the file is not an LLVM profile', hint });
}

/** Normalizes the whitespace of a text profile. A binary profile, which always contains a NUL, is left unchanged. */
function normalizeTextProfile(bytes: Buffer): Buffer {
  return bytes.includes(0) ? bytes : toBytes(normalizeLines(bytes.toString('latin1').replace(/^\xef\xbb\xbf/, '')));
}

function toBytes(text: string): Buffer {
  return Buffer.from(text, 'latin1');
}
