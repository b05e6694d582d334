import type { Format } from '../format.ts';
import { findDumpOffset } from './reader/dump-index.ts';
import { IonDump } from './reader/dump.ts';
import { IonModule } from './module.ts';
import { readSamples } from './reader/samples.ts';

/** The graphs that SpiderMonkey's optimizing compiler logs after each pass. Sidecar files contain sample counts. */
export const ionFormat: Format = {
  name: 'ion',
  title: "SpiderMonkey's ion.json",
  extension: 'json',
  capabilities: {
    canBuild: false,
    hasSidecarProfiles: true,
    canSpanFiles: false,
    hasGuardedTranslations: false,
    hasImplicitUses: true,
    hasSnapshots: true,
    canEdit: true,
    hasSourceLocations: true,
    hasCallTargets: false,
    hasChains: false,
  },
  detectsTruncation: true,
  canRead: (bytes) => findDumpOffset(bytes) >= 0,
  open(file, options) {
    const dump = new IonDump(file, options.snapshot, (message) => options.warn?.(message));
    return new IonModule(dump, readSamples(options.sidecarFiles ?? [], dump, options.function));
  },
};
