import type { InputFile, OpenOptions } from '../../format.ts';
import type { Annotation } from './records.ts';
import { scanDump, type HhvmDump } from './scan.ts';

/** The expected prefix of an annotation's value, by annotation title. */
const GRAPH_PREFIXES = new Map([
  ['RegionDesc', 'Region ('],
  ['TransCFG', 'digraph '],
]);

type OffsetResolver = (annotation: Annotation) => number;

/** Adds the sidecar files to `dump`: as annotations if its records reference any, otherwise as further dumps. */
export function addSidecarFiles(dump: HhvmDump, { sidecarFiles = [], warn }: OpenOptions): void {
  const annotations = dump.records.flatMap((record) => record.annotations);
  const graphs = annotations.filter(({ title }) => GRAPH_PREFIXES.has(title));
  if (graphs.length === 0) {
    for (const file of sidecarFiles) addParts(dump, scanDump(file));
    return;
  }
  if (sidecarFiles.length === 0) {
    warn?.('The regions and arcs are in tc_annotations.txt.gz. Put it in the same directory to import them.');
  }
  const resolvers = [(annotation: Annotation) => annotation.offset, createCompressedOffsetResolver(annotations)];
  for (const file of sidecarFiles) {
    const resolveOffset = resolvers.find((candidate) =>
      graphs.every((graph) => hasGraphPrefix(file, candidate(graph), graph)),
    );
    if (resolveOffset) readAnnotations(dump, file, resolveOffset);
    else warn?.(`Skipped ${file.name}: it does not match the record offsets. Use the file from the same run.`);
  }
}

function readAnnotations(dump: HhvmDump, file: InputFile, resolveOffset: OffsetResolver): void {
  for (const record of dump.records) {
    for (const annotation of record.annotations.filter(({ title }) => GRAPH_PREFIXES.has(title))) {
      const start = resolveOffset(annotation);
      const bytes = file.bytes.subarray(start, start + annotation.length);
      const annotationDump = scanDump({ name: `${file.name}, ${annotation.title} of translation ${record.id}`, bytes });
      for (const listing of annotationDump.listings) {
        listing.detail = { ...listing.detail, translation: `${record.id} (${record.kind})` };
        record.hasRegion ||= listing.detail.kind === 'region';
      }
      addParts(dump, { ...annotationDump, records: [] });
    }
  }
}

function addParts(dump: HhvmDump, { listings, records, unparsedParts }: HhvmDump): void {
  for (const listing of listings) dump.listings.push(listing);
  for (const record of records) dump.records.push(record);
  for (const part of unparsedParts) dump.unparsedParts.push(part);
}

/** 2015 builds record compressed offsets. Values are contiguous, so prefix sums of lengths give uncompressed ones. */
function createCompressedOffsetResolver(annotations: Annotation[]): OffsetResolver {
  const uncompressedOffsets = new Map<number, number>();
  let start = 0;
  for (const { offset, length } of annotations.toSorted((a, b) => a.offset - b.offset)) {
    if (uncompressedOffsets.has(offset)) continue;
    uncompressedOffsets.set(offset, start);
    start += length;
  }
  return ({ offset }) => uncompressedOffsets.get(offset) ?? offset;
}

function hasGraphPrefix({ bytes }: InputFile, start: number, { title, length }: Annotation): boolean {
  const head = bytes.toString('latin1', start, start + 16).trimStart();
  return start + length <= bytes.length && head.startsWith(GRAPH_PREFIXES.get(title) ?? '');
}
