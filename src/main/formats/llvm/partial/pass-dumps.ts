import { countNewlines } from '../reader/line-endings.ts';

/** The text that LLVM printed before or after one pass, with `-print-after-all` or a related option. */
export interface PassDump {
  /** The pass name, prefixed with `Before` for a dump of the pass's input. */
  name: string;
  /** The functions that the pass ran on; null for a module pass, or if the banner names none. */
  functionNames: string[] | null;
  bytes: Buffer;
  /** The line number of the first byte in the file. */
  firstLine: number;
}

const BANNER_MARKER = '*** IR ';
const MAX_BANNER_BYTES = 16384;
const BANNER = /^(?:[;#] )?\*\*\* IR (?:Dump|Pass|Deleted) (?:After )?(.*?)(?: on (.*))? \*\*\*:?\s*$/;

/** Splits `bytes`, which have LF line endings, at each banner line. Returns an empty array if there is none. */
export function splitPassDumps(bytes: Buffer): PassDump[] {
  const banners: { start: number; end: number; name: string; unit?: string }[] = [];
  for (let offset = bytes.indexOf(BANNER_MARKER); offset >= 0;) {
    const start = bytes.lastIndexOf('\n', offset) + 1;
    const end = bytes.indexOf('\n', offset) + 1 || bytes.length;
    const match = BANNER.exec(bytes.toString('utf8', start, Math.min(end, start + MAX_BANNER_BYTES)));
    if (match) banners.push({ start, end, name: match[1], unit: match[2] });
    offset = bytes.indexOf(BANNER_MARKER, end);
  }
  let firstLine = 1;
  return banners.map(({ end, name, unit }, index) => {
    firstLine += countNewlines(bytes.subarray(banners[index - 1]?.end ?? 0, end));
    const text = bytes.subarray(end, banners[index + 1]?.start);
    return { name, functionNames: parseFunctionNames(unit), bytes: text, firstLine };
  });
}

/** `unit` is `[module]`, `f`, `(f, g)` or `loop L in function f`. */
function parseFunctionNames(unit?: string): string[] | null {
  if (unit === undefined || unit === '[module]') return null;
  return unit.replace(/^loop .* in function |^\(|\)$/g, '').split(', ');
}
