import type { AnnotatedSymbol, FunctionAnnotation, MachineInstruction } from '../../../shared/assembly.ts';
import { removeQualifiers } from '../../../shared/flame-style.ts';
import { BINARY_PROBLEM_TEXTS, type BinaryProblem } from '../../../shared/time.ts';
import { inferVirtualAddresses } from '../../core/assembly/load-bias.ts';
import {
  listSampledLocations,
  sumLineWeights,
  sumWeights,
  type FrameIdentity,
  type SampledLocation,
} from '../../core/assembly/sampled-locations.ts';
import { InputError } from '../../core/errors.ts';
import { groupBy } from '../../core/group-by.ts';
import type { Func } from '../../core/ir/function.ts';
import type { Module } from '../../core/ir/module.ts';
import { getBaseName, NONE, type Library } from '../../core/samples/profile.ts';
import type { SampleSelection } from '../../core/samples/select.ts';
import { getShortName } from '../function-names.ts';
import { toVirtualAddress, type Binary } from '../samples/binaries.ts';
import type { TaskContext } from '../task-context.ts';
import { Disassembler } from './disassembler.ts';
import { createSymbolMatcher, listFunctionNames, removeNameSuffix } from './profile-names.ts';

/** A function can be inlined into hundreds of others. The colder ones contribute their lines only. */
const MAX_SYMBOLS = 8;
/** In code without symbols, samples that are further apart than this are listed as separate ranges. */
const MAX_UNNAMED_GAP_BYTES = 256;
const MAX_INSTRUCTION_BYTES = 15;

export interface FunctionQuery {
  /** One of the profile's function names, or with `isSymbol` a symbol, which the profile may spell differently. */
  name: string;
  isSymbol?: boolean;
  /** The lines of the symbol's body. Line tables name an inlined copy without its namespace, so they identify it. */
  source?: { fileName: string; firstLine: number; lastLine: number };
}

export interface AnnotateRequest extends FunctionQuery {
  /** How many symbols to disassemble at most. */
  maxSymbols?: number;
  locateBinary(library: Library): Binary | BinaryProblem;
}

/** The sampled locations in one symbol, or in one range of code without symbols. */
interface CodeRange {
  disassembler: Disassembler;
  library: Library;
  name: string;
  start: number;
  end: number;
  locations: SampledLocation[];
}

export function describeModuleFunction(module: Module, func: Func): FunctionQuery {
  const locations = func.blocks
    .flatMap((block) => block.getInstructions())
    .flatMap((instruction) => module.getSourceLocations(instruction).slice(-1));
  const lines = locations
    .filter(({ file }) => file === locations[0].file)
    .map(({ line }) => line)
    .sort((a, b) => a - b);
  const source = locations.at(0) && {
    fileName: getBaseName(locations[0].file),
    firstLine: lines[0],
    lastLine: lines[lines.length - 1],
  };
  return { name: func.name, isSymbol: true, source };
}

/** Attributes the samples of a function to its source lines and, where its binary is found, to its instructions. */
export async function annotateFunction(
  selection: SampleSelection,
  { name, isSymbol, source, maxSymbols = MAX_SYMBOLS, locateBinary }: AnnotateRequest,
  context: TaskContext,
): Promise<FunctionAnnotation> {
  const { profile, event, stackWeights } = selection;
  const isFunction = createSymbolMatcher(name);
  const names = listFunctionNames(profile).filter(isSymbol ? isFunction : (other) => removeNameSuffix(other) === name);
  const nameSet = new Set(names);
  const identifier = removeQualifiers(getShortName(name));
  const isUnqualifiedCopy = (frame: FrameIdentity): boolean =>
    source !== undefined &&
    frame.line >= source.firstLine &&
    frame.line <= source.lastLine &&
    getBaseName(frame.file) === source.fileName &&
    frame.name.replace(/<.*>$/, '') === identifier;
  const locations = new Set(
    listSampledLocations(selection, (frame) => nameSet.has(frame.name) || isUnqualifiedCopy(frame)),
  );
  const warnings = new Set<string>();

  const ranges: CodeRange[] = [];
  for (const [index, libraryLocations] of groupBy(locations, ({ library }) => library)) {
    const library = profile.libraries[index];
    const addressedLocations = libraryLocations.filter(({ address }) => address !== NONE);
    if (addressedLocations.length === 0 || library.path === '') continue;
    const binary = locateBinary(library);
    if (typeof binary === 'string')
      warnings.add(`${library.path} ${BINARY_PROBLEM_TEXTS[binary]}, so its assembly is not shown`);
    else ranges.push(...groupIntoRanges(new Disassembler(binary, context.signal), library, addressedLocations));
  }
  const excludeLocations = (excluded: SampledLocation[]): void => excluded.forEach((item) => locations.delete(item));
  const isOverload = (range: CodeRange): boolean => {
    const aliases = range.disassembler.symbols.filter(({ start }) => start === range.start);
    return !isInlinedCopy(range) && aliases.length > 0 && !aliases.some((alias) => isFunction(alias.name));
  };
  const overloads = new Set(isSymbol ? ranges.filter(isOverload) : []);
  for (const overload of overloads) excludeLocations(overload.locations);
  const rankedRanges = ranges
    .filter((range) => !overloads.has(range))
    .sort(
      (a, b) =>
        Number(isInlinedCopy(a)) - Number(isInlinedCopy(b)) || sumWeights(b.locations) - sumWeights(a.locations),
    );

  const symbols: AnnotatedSymbol[] = [];
  for (const range of rankedRanges.slice(0, maxSymbols)) {
    context.progress?.({ label: `Disassembling ${range.name}`, fraction: null });
    try {
      const { symbol, foreignLocations } = annotateRange(
        range,
        await range.disassembler.readInstructions(range),
        (frame) => isFunction(frame.name) || isUnqualifiedCopy(frame),
      );
      excludeLocations(foreignLocations);
      if (symbol.instructions.length > 0) symbols.push(symbol);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warnings.add(error.message);
    }
  }
  const sampledLocations = [...locations].filter(({ weight }) => weight > 0);
  const omittedCount = rankedRanges.slice(maxSymbols).filter((range) => sumWeights(range.locations) > 0).length;
  if (omittedCount > 0) warnings.add(`the assembly of ${omittedCount} colder copies is not shown`);
  return {
    name,
    event,
    profileWeight: stackWeights.reduce((sum, weight) => sum + weight, 0),
    selfWeight: sumWeights(sampledLocations.filter((location) => !location.isInlinedCopy)),
    inlinedWeight: sumWeights(sampledLocations.filter((location) => location.isInlinedCopy)),
    symbols,
    lines: sumLineWeights(sampledLocations),
    locations: sampledLocations.map(({ frames, weight }) => ({ frames, weight })),
    warnings: [...warnings],
  };
}

function isInlinedCopy({ locations }: CodeRange): boolean {
  return locations.every((location) => location.isInlinedCopy);
}

function groupIntoRanges(disassembler: Disassembler, library: Library, locations: SampledLocation[]): CodeRange[] {
  const createRange = (symbol: Pick<CodeRange, 'name' | 'start' | 'end'>, members: SampledLocation[]): CodeRange => {
    return { disassembler, library, name: symbol.name, start: symbol.start, end: symbol.end, locations: members };
  };
  if (library.addressKind === 'unknown') {
    return Array.from(groupBy(locations, ({ symbol }) => symbol)).flatMap(([name, members]) => {
      const isMatch = createSymbolMatcher(name);
      const candidates = disassembler.symbols.filter((symbol) => symbol.isFunction && isMatch(symbol.name));
      return new Set(candidates.map(({ start }) => start)).size === 1 ? createRange(candidates[0], members) : [];
    });
  }
  const getAddress = ({ address }: SampledLocation): number => toVirtualAddress(disassembler.binary, library, address);
  const ranges: CodeRange[] = [];
  for (const [symbol, members] of groupBy(locations, (location) => disassembler.findSymbol(getAddress(location)))) {
    if (symbol) {
      ranges.push(createRange(symbol, members));
      continue;
    }
    // Only a sampled address is known to start an instruction.
    const samples = members.filter((location) => location.weight > 0 && getAddress(location) !== NONE);
    let range: CodeRange | undefined;
    for (const location of samples.sort((a, b) => a.address - b.address)) {
      const start = getAddress(location);
      if (!range || start > range.end + MAX_UNNAMED_GAP_BYTES) {
        ranges.push((range = createRange({ name: location.symbol, start, end: start }, [])));
      }
      range.end = start + MAX_INSTRUCTION_BYTES;
      range.locations.push(location);
    }
  }
  return ranges;
}

/**
 * Also gives each location the inline stack of its instruction, which has columns. `foreignLocations` turned out to be
 * in an inlined overload of the function. Throws `InputError` if the samples do not match `instructions`.
 */
function annotateRange(
  range: CodeRange,
  instructions: MachineInstruction[],
  isFunction: (frame: FrameIdentity) => boolean,
): { symbol: AnnotatedSymbol; foreignLocations: SampledLocation[] } {
  const { disassembler, library } = range;
  const isInlined = isInlinedCopy(range);
  const annotatedInstructions = instructions.map((instruction) => {
    const depth = isInlined ? instruction.frames.findIndex((frame, index) => index > 0 && isFunction(frame)) : 0;
    return { ...instruction, frames: depth < 0 ? [] : instruction.frames.slice(depth), weight: 0 };
  });
  const byAddress = new Map(annotatedInstructions.map((instruction) => [instruction.address ?? NONE, instruction]));
  const samples = range.locations.filter(({ weight }) => weight > 0);
  const addresses = samples.map(({ address }) => address);
  const virtualAddresses =
    library.addressKind === 'unknown'
      ? inferVirtualAddresses(addresses, [...byAddress.keys()])
      : new Map(addresses.map((address) => [address, toVirtualAddress(disassembler.binary, library, address)]));
  const matches = samples.map((location) => {
    const instruction = byAddress.get(virtualAddresses.get(location.address) ?? NONE);
    if (instruction) return { location, instruction };
    throw new InputError({
      file: disassembler.binary.path,
      cause: `the samples of ${range.name} do not match its instructions, so its assembly is not shown`,
      hint: 'Pass the build that was profiled as --binary, or record again.',
    });
  });
  const foreignLocations: SampledLocation[] = [];
  for (const { location, instruction } of matches) {
    instruction.weight += location.weight;
    if (instruction.frames.length > 0) location.frames = instruction.frames;
    else if (isInlined) foreignLocations.push(location);
  }
  const listedInstructions = annotatedInstructions.filter(({ frames }) => !isInlined || frames.length > 0);
  const symbol = {
    name: range.name,
    binary: disassembler.binary.path,
    isInlinedCopy: isInlined,
    weight: sumWeights(listedInstructions),
    instructions: listedInstructions,
  };
  return { symbol, foreignLocations };
}
