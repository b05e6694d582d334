import { CALLGRIND_IMPORTER } from './callgrind.ts';
import { COLLAPSED_IMPORTER } from './collapsed.ts';
import type { DocumentImporter, Importer } from './importer.ts';
import { PERF_SCRIPT_IMPORTER } from './perf-script.ts';

/** The length of the prefix that is passed to a detector. */
export const DETECTION_BYTES = 1 << 18;

const JSON_START = /^[ \t]*\{\s*"/m;

export const GCOV_IMPORTER: DocumentImporter = {
  name: 'gcov JSON',
  detect: (text) => JSON_START.test(text) && /"(gcc_version|unexecuted_block|blocks_executed)"\s*:/.test(text),
  parseDocument: async (bytes, context) => (await import('./gcov.ts')).parseGcov(bytes, context),
};

/** In order of detection: the weakest signature is last. Parsers that need a library are loaded on demand. */
export const IMPORTERS: readonly Importer[] = [
  {
    name: 'pprof',
    detect: (_, bytes) => isPprof(bytes),
    parseDocument: async (bytes, context) => (await import('./pprof.ts')).parsePprof(bytes, context),
  },
  {
    name: '.cpuprofile',
    detect: (text) => JSON_START.test(text) && /"(callFrame|head)"\s*:\s*\{/.test(text) && /"functionName"/.test(text),
    parseDocument: async (bytes, context) => (await import('./cpuprofile.ts')).parseCpuProfile(bytes, context),
  },
  {
    name: 'samply or Firefox Profiler JSON',
    detect: (text) =>
      JSON_START.test(text) && /"(preprocessedProfileVersion|stackTable|breakpadId|stackwalk)"/.test(text),
    parseDocument: async (bytes, context) => (await import('./firefox.ts')).parseFirefoxProfile(bytes, context),
  },
  GCOV_IMPORTER,
  CALLGRIND_IMPORTER,
  PERF_SCRIPT_IMPORTER,
  COLLAPSED_IMPORTER,
];

/** pprof has no magic number, so look for its `sample_type` field, a pair of string indexes, at the top level. */
function isPprof(bytes: Buffer): boolean {
  let offset = 0;
  const readVarint = (): number => {
    let value = 0;
    for (let scale = 1; offset < bytes.length; scale *= 128) {
      value += (bytes[offset] & 127) * scale;
      if (bytes[offset++] < 128) break;
    }
    return value;
  };
  while (offset < bytes.length) {
    const tag = bytes[offset++];
    const value = readVarint();
    if (tag === 0x0a && value <= 12 && bytes[offset] === 0x08) return true;
    if (tag < 8 || tag > 127 || (tag % 8 !== 0 && tag % 8 !== 2)) return false;
    if (tag % 8 === 2) offset += value;
  }
  return false;
}

/** `bytes` are the start of the content, decompressed, and in UTF-8 if they are text. */
export function detectImporter(bytes: Buffer): Importer | undefined {
  const prefix = bytes.subarray(0, DETECTION_BYTES);
  const text = new TextDecoder().decode(prefix).replace(/\r+\n?/g, '\n');
  // A truncated last line could match another format.
  const end = prefix.length === DETECTION_BYTES ? text.lastIndexOf('\n') : -1;
  const lines = end > text.length / 2 ? text.slice(0, end) : text;
  return IMPORTERS.find((importer) => importer.detect(lines, prefix));
}
