import { BINARY_PROBLEM_TEXTS, type BinaryProblem } from '../../../shared/time.ts';
import { ProfileBuilder } from '../../core/samples/builder.ts';
import { getPlaceholderName, NONE, type Frame, type Library, type SampleProfile } from '../../core/samples/profile.ts';
import { formatInstallHint } from '../../toolchain/discovery.ts';
import { findSymbolizer, symbolizeAddresses, type SourceFrame } from '../../toolchain/symbolizer.ts';
import { getShortName } from '../function-names.ts';
import type { TaskContext } from '../task-context.ts';
import { findBinary, isCopyOf, readBinary, readSpecifiedBinary, toVirtualAddress } from './binaries.ts';

export interface SymbolOptions {
  /** A profiled binary that is no longer at its recorded path, or its copy with symbols. */
  binary?: string;
  /** All binaries of the user's program, if known. Unlike `binary`, they need not occur in the profile. */
  ownBinaries?: string[];
  /** Names frames by their symbols, which tell overloads apart, instead of as perf does. */
  keepsMangledNames?: boolean;
  /** Replaces the warning about `library`. */
  onBinaryProblem?(library: Library, problem: BinaryProblem): void;
}

/** The frames of a library that have an address but no source line. */
interface PendingFrames {
  addresses: Set<number>;
  hasUnnamedFrame: boolean;
}

/** Adds names, source lines and inlined frames from the profiled binaries, and warns of those that cannot be used. */
export async function symbolizeProfile(
  profile: SampleProfile,
  { binary: binaryPath, ownBinaries = [], onBinaryProblem, keepsMangledNames }: SymbolOptions,
  context: TaskContext,
): Promise<SampleProfile> {
  const specifiedBinary = binaryPath === undefined ? null : readSpecifiedBinary(binaryPath, profile.libraries);
  const pendingByLibrary = listPendingFrames(profile);
  if (pendingByLibrary.size === 0) return profile;
  const { signal, warn } = context;
  const symbolizer = await findSymbolizer({ signal });
  if (!symbolizer) {
    warn?.(`llvm-symbolizer was not found, so names and inlined frames may be missing. ${formatInstallHint()}`);
    return profile;
  }
  const candidates = [specifiedBinary, ...ownBinaries.map(readBinary)];
  const symbols = new Map<string, SourceFrame[]>();
  for (const [index, { addresses, hasUnnamedFrame }] of pendingByLibrary) {
    const library = profile.libraries[index];
    const binary = findBinary(
      library,
      candidates.find((candidate) => candidate && isCopyOf(candidate, library)) ?? null,
    );
    const consequence = hasUnnamedFrame
      ? `its code without a name is shown as ${getPlaceholderName(library.path)}`
      : 'its inlined frames are not shown';
    const emitBinaryWarning = (problem: BinaryProblem): void => {
      if (onBinaryProblem) return onBinaryProblem(library, problem);
      warn?.(
        `${library.path} ${BINARY_PROBLEM_TEXTS[problem]}, so ${consequence}. Pass the profiled build, with symbols, as --binary`,
      );
    };
    if (typeof binary === 'string') {
      emitBinaryWarning(binary);
      continue;
    }
    // The symbolizer would name a stub after the preceding symbol that has no size, such as `_init`.
    const isStub = (address: number): boolean =>
      binary.pltRanges.some(({ start, end }) => address >= start && address < end);
    const rows = [...addresses]
      .map((address) => ({ address, virtualAddress: toVirtualAddress(binary, library, address) }))
      .filter(({ virtualAddress }) => virtualAddress !== NONE && !isStub(virtualAddress));
    const virtualAddresses = rows.map(({ virtualAddress }) => virtualAddress);
    const results = await symbolizeAddresses(symbolizer, binary.path, virtualAddresses, signal);
    results.forEach((frames, row) => symbols.set(`${index} ${rows[row].address}`, frames));
    const hasDebugCopy = results.some((frames) => frames.some(({ line }) => line > 0));
    if (hasUnnamedFrame && !binary.hasSymbolTable && !hasDebugCopy) emitBinaryWarning('stripped');
  }
  const builder = new ProfileBuilder();
  builder.addProfile(profile, (frame) => {
    const sourceFrames = frame.line === 0 ? symbols.get(`${frame.library} ${frame.address}`) : undefined;
    const isNamed = frame.name !== getPlaceholderName(profile.libraries[frame.library].path);
    return sourceFrames?.length && !frame.isInlined
      ? expandFrame(frame, isNamed, sourceFrames, keepsMangledNames)
      : [frame];
  });
  return builder.build();
}

function listPendingFrames({ frames, libraries, strings }: SampleProfile): Map<number, PendingFrames> {
  const pendingByLibrary = new Map<number, PendingFrames>();
  const expandedLibraries = new Set(frames.library.filter((_, frame) => frames.isInlined[frame] === 1));
  frames.library.forEach((library, frame) => {
    const { path, addressKind } = libraries[library];
    // Neither `[vdso]`, `//anon` nor the symbol map of a JIT compiler is a binary.
    const isBinary = addressKind !== 'unknown' && !/^(\[|\/\/|$)|\/perf-\d+\.map$/.test(path);
    if (!isBinary || frames.line[frame] !== 0 || frames.address[frame] === NONE) return;
    const isUnnamed = strings[frames.name[frame]] === getPlaceholderName(path);
    if (!isUnnamed && expandedLibraries.has(library)) return;
    const pending = pendingByLibrary.get(library) ?? { addresses: new Set(), hasUnnamedFrame: false };
    pending.addresses.add(frames.address[frame]);
    pending.hasUnnamedFrame ||= isUnnamed;
    pendingByLibrary.set(library, pending);
  });
  return pendingByLibrary;
}

/** The profiler's name for the symbol is kept, so that the ranking agrees with its own report. */
function expandFrame(frame: Frame, isNamed: boolean, sourceFrames: SourceFrame[], keepsMangledNames = false): Frame[] {
  return sourceFrames.map(({ name, file, line }, depth) => ({
    ...frame,
    name: depth === 0 && isNamed ? frame.name : keepsMangledNames ? name : getShortName(name),
    file,
    line,
    isInlined: depth > 0,
  }));
}
