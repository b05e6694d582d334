import type { ProfileKind } from '../../shared/profile-match.ts';
import type { InputFile } from './format.ts';

export type CodeKind = 'bitcode' | 'clang-source' | 'rust-source' | 'compile-database';

const BITCODE_MAGICS = ['4243c0de', 'dec0170b'];
const RAW_MAGICS = ['8172666f72706cff', '8152666f72706cff'];
const INDEXED_MAGIC = 'ff6c70726f666981';
/** The first byte of a binary sample profile identifies its variant. */
const SAMPLE_MAGIC = /^(84e4|ffe5)d0b1f4c994a8/;
/** The last byte of the version word holds flags. */
const FLAGS_OFFSET = 15;
const IR_LEVEL_FLAG = 1;
const PREFIX_BYTES = 16384;

/** Classifies input that must be compiled or disassembled to textual IR, else null. Source is detected by `name`. */
export function detectCodeKind({ name, bytes }: InputFile): CodeKind | null {
  if (BITCODE_MAGICS.includes(bytes.toString('hex', 0, 4))) return 'bitcode';
  // IR compiled from a source file retains that file's name, so check the content before the extension.
  if (decodePrefix(bytes).startsWith('; ModuleID')) return null;
  if (/\.(c|i|cc|cp|cpp|cxx|c\+\+|C|ii)$/.test(name)) return 'clang-source';
  if (name.endsWith('.rs')) return 'rust-source';
  return /^\s*\[\s*\{\s*"(directory|command|arguments|file|output)"/.test(decodePrefix(bytes))
    ? 'compile-database'
    : null;
}

/** Detects the profile format from `bytes`. Returns null if they are not a profile. */
export function detectProfileKind(bytes: Buffer): ProfileKind | 'perf' | null {
  const magic = bytes.toString('hex', 0, 8);
  if (RAW_MAGICS.includes(magic) || magic === INDEXED_MAGIC) {
    return bytes[FLAGS_OFFSET] & IR_LEVEL_FLAG ? 'ir' : 'front-end';
  }
  if (SAMPLE_MAGIC.test(magic)) return 'sample';
  if (bytes.toString('latin1', 0, 8) === 'PERFILE2') return 'perf';
  const text = normalizeLines(decodePrefix(bytes)).replace(/^#.*/gm, '').trimStart();
  if (/^:(ir|csir)\n/i.test(text)) return 'ir';
  if (/^(:fe\n|[^\n]+\n+\d+\n+\d+\n+\d+\n)/i.test(text)) return 'front-end';
  return /^[^\n]+:\d+:\d+\n+ +\d+(\.\d+)?: /.test(text) ? 'sample' : null;
}

/** Removes carriage returns and trailing whitespace, which LLVM's text profile readers reject. */
export function normalizeLines(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/(?<![ \t])[ \t]+$/gm, '');
}

/** Returns the variant flags, the top 16 bits of the version, of a .profraw or .profdata file; else null. */
export function readInstrumentationFlags(bytes: Buffer): number | null {
  const isInstrumented = [...RAW_MAGICS, INDEXED_MAGIC].includes(bytes.toString('hex', 0, 8));
  return isInstrumented && bytes.length > FLAGS_OFFSET ? bytes.readUInt16LE(FLAGS_OFFSET - 1) : null;
}

/** Returns the format version of a .profdata file, which approximately identifies the LLVM version that wrote it. */
export function readIndexedProfileVersion(bytes: Buffer): number | null {
  return bytes.toString('hex', 0, 8) === INDEXED_MAGIC ? bytes[8] : null;
}

function decodePrefix(bytes: Buffer): string {
  return new TextDecoder().decode(bytes.subarray(0, PREFIX_BYTES));
}
