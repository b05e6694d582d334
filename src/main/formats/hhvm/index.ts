import { InputError } from '../../core/errors.ts';
import type { Format, InputFile, OpenOptions } from '../format.ts';
import type { Listing } from './ir/listing.ts';
import { HhvmModule } from './module.ts';
import { NameAllocator } from './ir/name-allocator.ts';
import { addSidecarFiles } from './reader/annotations.ts';
import { joinDump } from './reader/join.ts';
import { selectStages } from './reader/stages.ts';
import { scanDump } from './reader/scan.ts';
import { distinguishEntryKeys } from './reader/records.ts';

const FORMAT_MARKERS = [
  'blocks):',
  'block):',
  'digraph TransCFG {',
  'digraph CFG {',
  '"ProfTransRec"',
  'src.funcName =',
];

const HEADER_BYTES = 65536;

const DUMP_HINT = 'Run hhvm with -vEval.DumpTC=1 -vEval.DumpRegion=2 and import its tc_data.txt.gz';

export const hhvmFormat: Format = {
  name: 'hhvm',
  title: 'HHVM region, TransCFG and translation-cache dumps',
  extension: 'txt',
  capabilities: {
    canBuild: false,
    hasSidecarProfiles: false,
    canSpanFiles: true,
    hasGuardedTranslations: true,
    hasImplicitUses: false,
    hasSnapshots: false,
    canEdit: true,
    hasSourceLocations: false,
    hasCallTargets: true,
    hasChains: true,
  },
  getSidecarFileNames: (bytes) => (isTcData(bytes) ? ['tc_annotations.txt.gz', 'tc_annotations.txt'] : []),
  canRead: (bytes) => isJumpStart(bytes) || isTcData(bytes) || FORMAT_MARKERS.some((marker) => bytes.includes(marker)),
  open: openDump,
};

function isTcData(bytes: Buffer): boolean {
  return bytes.subarray(0, HEADER_BYTES).includes('repo_schema');
}

/** Also requires a control byte, since a text report may start with the same `HHVM` magic. */
function isJumpStart(bytes: Buffer): boolean {
  return bytes.toString('latin1', 0, 4) === 'HHVM' && bytes.subarray(4, 256).some((byte) => byte < 9);
}

function openDump(file: InputFile, options: OpenOptions): HhvmModule {
  if (isJumpStart(file.bytes)) {
    throw new InputError({
      file: file.name,
      cause: 'this is a Jump-Start profile, which only the HHVM build and bytecode repo that wrote it can read',
      hint: `Load it in that HHVM with TRACE=print_profiles:1 and import the JSON lines in the log. For regions: ${DUMP_HINT}.`,
    });
  }
  const dump = scanDump(file);
  addSidecarFiles(dump, options);
  const listings = joinDump(selectStages(dump.listings, file.name, options), distinguishEntryKeys(dump.records));
  const [firstUnparsed] = dump.unparsedParts;
  if (listings.length === 0) {
    const emptyDumpDiagnostic = {
      file: file.name,
      cause: 'the dump contains no region or translation',
      hint: `${DUMP_HINT}.`,
    };
    throw new InputError(firstUnparsed?.diagnostic ?? emptyDumpDiagnostic);
  }
  if (firstUnparsed) {
    const additionalErrors =
      dump.unparsedParts.length > 1 ? ` ${dump.unparsedParts.length - 1} more parts cannot be parsed.` : '';
    options.warn?.(
      `Part of the dump cannot be parsed and is copied unchanged. ${new InputError(firstUnparsed.diagnostic).message}${additionalErrors}`,
    );
  }
  const unparsedParts = new Map(dump.unparsedParts.map((part, i) => [`(unreadable part ${i + 1})`, part]));
  return new HhvmModule(file, nameListings(listings), unparsedParts);
}

/** Names regions first, so that they get the names without a suffix. */
function nameListings(listings: Listing[]): Map<string, Listing> {
  const nameAllocator = new NameAllocator();
  const positionedListings = listings.map(({ detail, blocks }, position) => ({
    detail: { ...detail, position },
    blocks,
  }));
  const getNamingPriority = (listing: Listing): number => Number(listing.detail.kind === 'region');
  return new Map(
    positionedListings
      .sort((a, b) => getNamingPriority(b) - getNamingPriority(a))
      .map((listing) => [nameAllocator.allocate(listing), listing]),
  );
}
