import { MAX_LOG_BYTES, type Format } from '../format.ts';
import { openLlvmText } from './open.ts';
import { describeExtraction } from './passes/outline/describe-extraction.ts';

const IR_LINE =
  /^(?:\xef\xbb\xbf)?[ \t]*(?:; ModuleID|(?:define|declare) .*@|source_filename\s*=|target (?:triple|datalayout)|module asm|[@%!^](?:[-\w$.\\]+|"[^"\n]*")\s*=\s*(?:!|(?:[\w()]+\s+){0,12}(?:global|constant|alias|ifunc|type|distinct|module|gv)\b)|\$\S+ = comdat|attributes #\d)/m;
const NON_COMMENT_LINE = /^[ \t]*[^\s;]/m;

export const llvmFormat: Format = {
  name: 'llvm',
  title: 'LLVM IR as text (.ll)',
  extension: 'll',
  capabilities: {
    canBuild: true,
    hasSidecarProfiles: false,
    canSpanFiles: false,
    hasGuardedTranslations: false,
    hasImplicitUses: false,
    hasSnapshots: false,
    canEdit: true,
    hasSourceLocations: true,
    hasCallTargets: true,
    hasChains: true,
  },
  canRead(bytes) {
    const prefix = bytes.toString('latin1', 0, MAX_LOG_BYTES);
    const isOnlyComments = prefix.includes(';') && !NON_COMMENT_LINE.test(prefix);
    return !prefix.slice(0, 64).includes('\0') && (IR_LINE.test(prefix) || isOnlyComments);
  },
  open: openLlvmText,
  describeExtraction,
};

/** Detected as `llvmFormat`, because only indexing the text shows that it is not one whole module. */
export const partialLlvmFormat: Format = {
  ...llvmFormat,
  name: 'llvm-partial',
  title: 'pasted LLVM functions and -print-after-all logs',
  capabilities: { ...llvmFormat.capabilities, canBuild: false, canEdit: false, hasSnapshots: true, hasChains: false },
  canRead: () => false,
  describeExtraction: undefined,
};
