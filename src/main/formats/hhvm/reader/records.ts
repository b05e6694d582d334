import { parseGuard } from '../ir/guards.ts';
import type { Guard } from '../ir/listing.ts';
import type { LineReader } from './line-reader.ts';
import { isFunctionEntry } from '../ir/source-key.ts';

export const RECORD_HEADER = /^Translation (-?\d+) \{$/;
export const PROFILE_LINE = /json:(\{.*"ProfTransRec".*)$/;

/** A reference to a value in the annotations file. */
export interface Annotation {
  title: string;
  offset: number;
  length: number;
}

/** One translation, from `tc_data` or a profile JSON line. */
export interface TranslationRecord {
  /** Null in a JSON line. */
  id: number | null;
  function: string;
  /** Disambiguates functions with the same name. */
  unit: string;
  key: string;
  /** Set for a prologue or function entry. */
  argumentCount?: number;
  /** Without the `Trans` prefix. */
  kind: string;
  guards: Guard[];
  span: string;
  weight: number | null;
  annotations: Annotation[];
  /** Its region was read from an annotation. */
  hasRegion?: boolean;
}

/** Source key suffixes, indexed by the top three bits of a packed key. */
const MODE_FLAGS = ['', 'ra', 'rg', 'p', 'e', 'n', 'x', 'y'];

/** Parses a record, starting at its header line. Returns null if `id` is negative, which marks an unused ID. */
export function readRecord(lines: LineReader, id: number): TranslationRecord | null {
  const firstLine = lines.lineNumber;
  const fields = new Map<string, string>();
  const guards: Guard[] = [];
  const annotations: Annotation[] = [];
  let endOffset = '?';
  let currentField = '';
  for (lines.advance(); lines.text !== '}'; lines.advance()) {
    if (lines.isAtEnd || RECORD_HEADER.test(lines.text))
      throw lines.createSyntaxError(`the "}" that ends translation ${id}`);
    const field = /^([\w.]+) += ?(.*)$/.exec(lines.text);
    if (field) {
      fields.set((currentField = field[1]), field[2]);
    } else if (currentField === 'src.guards') {
      const guard = parseGuard(lines.text);
      if (!guard) throw lines.createSyntaxError('a guard, as in "Local{0} :: Int"');
      guards.push(guard);
    } else if (currentField === 'src.blocks' && endOffset === '?') {
      endOffset = lines.text.slice(lines.text.lastIndexOf(' ') + 1);
    } else if (currentField === 'annotations') {
      const annotationMatch = /^\["(.*)"\] = file:.*:(\d+):(\d+)$/.exec(lines.text);
      if (annotationMatch)
        annotations.push({
          title: annotationMatch[1],
          offset: Number(annotationMatch[2]),
          length: Number(annotationMatch[3]),
        });
    }
  }
  if (id < 0) return null;

  const name = fields.get('src.funcName') ?? '';
  const sourceKey = parseSourceKey(fields);
  if (!sourceKey) throw lines.createError(`translation ${id} has no src.key or src.bcStart`, firstLine);
  return {
    id,
    function: name,
    unit: fields.get('src.sha1') ?? fields.get('src.md5') ?? '',
    key: name + sourceKey.suffix,
    argumentCount: sourceKey.argumentCount,
    kind: /(?:Trans)?([A-Za-z]+)\)?$/.exec(fields.get('kind') ?? '')?.[1] ?? '',
    guards,
    span: `[${/@(\d+)/.exec(sourceKey.suffix)?.[1]}-${endOffset})`,
    weight: /^\d+$/.test(fields.get('profCount') ?? '') ? lines.parseInteger(fields.get('profCount') ?? '') : null,
    annotations,
  };
}

/** `suffix` is the source key without the function name. Distinct keys stay distinct, even with an older bit layout. */
function parseSourceKey(fields: Map<string, string>): { suffix: string; argumentCount?: number } | null {
  const packedKey = fields.get('src.key') ?? '';
  if (/^\d+$/.test(packedKey)) {
    const key = BigInt.asUintN(64, BigInt(packedKey));
    const id = `(id 0x${BigInt.asUintN(32, key).toString(16)})`;
    const [payload, flags] = [Number(BigInt.asUintN(29, key >> 32n)), MODE_FLAGS[Number(key >> 61n)]];
    // In the current layout, which has `src.sn`, the key of an entry holds its argument count instead of an offset.
    if (fields.has('src.sn') && isFunctionEntry(flags)) return { suffix: `${id}@0${flags}`, argumentCount: payload };
    return { suffix: `${id}@${payload}${flags}` };
  }
  const start = fields.get('src.bcStart') ?? fields.get('src.bcStartOffset') ?? '';
  const flags = /^(?:1|true)$/.test(fields.get('src.resumed') ?? '') ? 'r' : '';
  return /^\d+$/.test(start) ? { suffix: `@${start}${flags}` } : null;
}

/**
 * A record omits the offset of an entry for fewer arguments than the function's main entry. Marks its key with
 * `aCOUNT`, as in `@0a1e`, so that entries for different argument counts do not form one chain.
 */
export function distinguishEntryKeys(records: readonly TranslationRecord[]): TranslationRecord[] {
  const maxCounts = new Map<string, number>();
  for (const { key, argumentCount = 0 } of records)
    maxCounts.set(key, Math.max(maxCounts.get(key) ?? 0, argumentCount));
  return records.map((record) => {
    const { key, argumentCount = 0 } = record;
    if (argumentCount === maxCounts.get(key)) return record;
    return { ...record, key: `${key.slice(0, -1)}a${argumentCount}${key.slice(-1)}` };
  });
}

interface ProfileLine {
  profile?: { profileType?: unknown };
  function_name?: unknown;
  file_path?: unknown;
  start_bytecode_offset?: unknown;
  end_bytecode_offset?: unknown;
  translation_weight?: unknown;
  region?: { blocks?: { type_preconditions_raw?: unknown }[] };
}

/** Returns null if `json` is not a `ProfTransRec` entry. */
export function readProfileLine(lines: LineReader, json: string): TranslationRecord | null {
  let line: ProfileLine;
  try {
    line = JSON.parse(json) as ProfileLine;
  } catch {
    throw lines.createError('the profile line is not valid JSON');
  }
  if (line.profile?.profileType !== 'ProfTransRec') return null;
  const { function_name: name, translation_weight: weight } = line;
  const start = String(line.start_bytecode_offset);
  if (typeof name !== 'string' || typeof weight !== 'number' || weight < 0 || !/^\d+[a-z]*$/.test(start)) {
    throw lines.createError('the profile line needs a function_name, a start_bytecode_offset and a translation_weight');
  }
  const guardTexts = String(line.region?.blocks?.[0]?.type_preconditions_raw ?? '').split(/ ;(?: |$)/);
  const guards = guardTexts.filter(Boolean).map((text) => {
    const guard = parseGuard(text.trim());
    if (!guard) throw lines.createError(`"${text}" is not a guard`);
    return guard;
  });
  return {
    id: null,
    function: name,
    unit: String(line.file_path),
    key: `${name}@${start}`,
    kind: 'Profile',
    guards,
    span: `[${start}-${String(line.end_bytecode_offset ?? '?')})`,
    weight: lines.parseInteger(weight),
    annotations: [],
  };
}
