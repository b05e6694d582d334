import { InputError, type Diagnostic } from '../../../core/errors.ts';
import type { InputFile } from '../../format.ts';
import type { Listing } from '../ir/listing.ts';
import { LineReader } from './line-reader.ts';
import { PROFILE_LINE, readProfileLine, readRecord, RECORD_HEADER, type TranslationRecord } from './records.ts';
import { readRegion, REGION_HEADER } from './region.ts';
import { CFG_HEADER, readTransCfg } from './trans-cfg.ts';

/** A part of a dump that failed to parse. It is exported unchanged. */
export interface UnparsedPart {
  diagnostic: Diagnostic;
  bytes: Buffer;
}

export interface HhvmDump {
  listings: Listing[];
  records: TranslationRecord[];
  unparsedParts: UnparsedPart[];
}

const STAGE_CAPTION = /selectHotCFG: ([^:]+):/;

/** Parses every region, TransCFG and translation record in `file`, ignoring any surrounding text. */
export function scanDump(file: InputFile): HhvmDump {
  const dump: HhvmDump = { listings: [], records: [], unparsedParts: [] };
  const lines = new LineReader(file);
  let previousLine = '';
  let failedPart: { diagnostic: Diagnostic; offset: number } | null = null;
  const finishFailedPart = (end: number): void => {
    if (failedPart)
      dump.unparsedParts.push({
        diagnostic: failedPart.diagnostic,
        bytes: file.bytes.subarray(failedPart.offset, end),
      });
    failedPart = null;
  };
  while (!lines.isAtEnd) {
    const { offset, text } = lines;
    try {
      if (readPart(lines, previousLine, dump)) finishFailedPart(offset);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      finishFailedPart(offset);
      failedPart = { diagnostic: error.diagnostic, offset };
    }
    previousLine = '';
    // A parser stops at the first unconsumed line, which may start the next part.
    if (lines.offset !== offset) continue;
    previousLine = text;
    lines.advance();
  }
  finishFailedPart(file.bytes.length);
  return dump;
}

/** Parses the part that starts on the current line into `dump`. Returns false if none starts there. */
function readPart(lines: LineReader, previousLine: string, dump: HhvmDump): boolean {
  const { text } = lines;
  let match: RegExpExecArray | null;
  let record: TranslationRecord | null = null;
  if ((match = REGION_HEADER.exec(text))) {
    const { detail, blocks } = readRegion(getRegionReader(lines, match), Number(match[1]));
    const caption = STAGE_CAPTION.exec(text.slice(0, match.index)) ?? STAGE_CAPTION.exec(previousLine);
    dump.listings.push({ detail: { ...detail, stage: caption?.[1] ?? '' }, blocks });
  } else if ((match = CFG_HEADER.exec(text))) {
    dump.listings.push(readTransCfg(lines, match[1]));
  } else if ((match = RECORD_HEADER.exec(text))) {
    record = readRecord(lines, lines.parseInteger(match[1]));
  } else if ((match = PROFILE_LINE.exec(text))) {
    record = readProfileLine(lines, match[1]);
  }
  if (record) dump.records.push(record);
  return match !== null;
}

/** Unescapes a region that an error log wrote on a single line. Otherwise returns `lines`. */
function getRegionReader(lines: LineReader, header: RegExpExecArray): LineReader {
  if (!lines.text.startsWith('\\n', header.index + header[0].length)) return lines;
  const text = lines.text.slice(header.index).replace(/\\([n"\\])/g, (_, char: string) => (char === 'n' ? '\n' : char));
  return new LineReader({ name: lines.file.name, bytes: Buffer.from(text) }, lines.lineNumber);
}
