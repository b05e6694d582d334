import { LRUCache } from 'lru-cache';
import type { AssemblyView, SampledAssemblyView } from '../../../shared/api/assembly.ts';
import type { Version } from '../../../shared/api/diffs.ts';
import type { Input } from '../../../shared/api/index.ts';
import type { AssemblyDiff, InlineFrame } from '../../../shared/assembly.ts';
import { BlockMap } from '../../core/assembly/block-map.ts';
import {
  buildAnnotationRows,
  buildAssemblyRows,
  buildSampledRows,
  matchSourceFiles,
  type ListingOptions,
} from '../../core/assembly/listing.ts';
import { collectSourceLines } from '../../core/view/source-lines.ts';
import { diffFunctionAssembly } from '../../services/assembly/diff-assembly.ts';
import { compileMachineCode, findInliningCaller, type MachineCode } from '../../services/assembly/machine-code.ts';
import { createSymbolMatcher, listFunctionNames, removeNameSuffix } from '../../services/assembly/profile-names.ts';
import { createLineReader } from '../../services/assembly/source-text.ts';
import { demangleName, getShortName, shortenSymbols } from '../../services/function-names.ts';
import { computeIrDigest } from '../../services/llvm/ir-digest.ts';
import type { TaskContext } from '../../services/task-context.ts';
import { selectModuleOfStep } from '../../store/modules.ts';
import { selectArtifactOfModule } from '../../store/projects.ts';
import { getVersionModule } from '../history/versions.ts';
import { loadTimeProfile } from '../time/stored-profiles.ts';
import type { Workspace } from '../workspace.ts';
import { getAnnotation, getFunctionAnnotation } from './annotations.ts';

/** By IR digest. Compiling takes seconds to minutes, so the results do not compete with those of queries. */
const machineCodeCache = new LRUCache<string, MachineCode>({ max: 4 });

async function getMachineCode(workspace: Workspace, version: Version, context: TaskContext): Promise<MachineCode> {
  const { store } = workspace;
  const module = getVersionModule(workspace, version);
  const isLinked = selectArtifactOfModule(store, selectModuleOfStep(store, version.step).id) !== undefined;
  const { key } = workspace.getOrCompute(version.step, ['digest', version.request], () => ({
    key: `${computeIrDigest(module.write())} ${isLinked}`,
  }));
  const code = machineCodeCache.get(key) ?? (await compileMachineCode(module, { isLinked }, context));
  machineCodeCache.set(key, code);
  return code;
}

export async function compileAssembly(
  workspace: Workspace,
  { versions }: Input<'compileAssembly'>,
  context: TaskContext = {},
): Promise<true> {
  for (const version of versions) await getMachineCode(workspace, version, context);
  return true;
}

export async function diffAssembly(
  workspace: Workspace,
  { before, after, name }: Input<'diffAssembly'>,
  context: TaskContext = {},
): Promise<AssemblyDiff> {
  const previousCode = await getMachineCode(workspace, before, context);
  const diff = diffFunctionAssembly(previousCode, await getMachineCode(workspace, after, context), name);
  return { ...diff, caller: diff.caller && getShortName(diff.caller) };
}

export async function getCompiledAssembly(
  workspace: Workspace,
  { step, name }: Input<'getCompiledAssembly'>,
  context: TaskContext = {},
): Promise<AssemblyView> {
  const code = await getMachineCode(workspace, { step }, context);
  const symbol = code.symbols.has(name) ? name : findInliningCaller(name, [code]);
  if (symbol === undefined) return { rows: [], notes: ['LLVM removes this function, so it has no machine code.'] };
  const instructions = code.getInstructions(symbol);
  const options = createListingOptions(workspace, { step, name }, instructions, symbol !== name);
  const note = `LLVM inlines or removes this function at every call, so its caller ${getShortName(symbol)} is shown.`;
  return { rows: buildAssemblyRows(symbol, instructions, options), notes: symbol === name ? [] : [note] };
}

export async function getSampledAssembly(
  workspace: Workspace,
  { step, name, samples }: Input<'getSampledAssembly'>,
  context: TaskContext = {},
): Promise<SampledAssemblyView | null> {
  const annotation = await getFunctionAnnotation(workspace, { step, name, samples }, context);
  const { symbols, locations, lines, event, profileWeight, warnings } = annotation;
  if (symbols.length === 0 && locations.length === 0) return null;
  const weight = annotation.selfWeight + annotation.inlinedWeight;
  const stacks = [locations, ...symbols.map(({ instructions }) => instructions)].flat();
  const options = { ...createListingOptions(workspace, { step, name }, stacks, false), totalWeight: weight };
  return {
    rows: buildSampledRows(symbols, options),
    notes: warnings,
    event,
    weight,
    profileWeight,
    lines: lines.map(({ file, line, total }) => ({ file: options.resolveFile(file), line, fraction: total / weight })),
  };
}

export async function getFrameAssembly(
  workspace: Workspace,
  { samples, name }: Input<'getFrameAssembly'>,
  context: TaskContext = {},
): Promise<AssemblyView> {
  const { profile, createdAt } = loadTimeProfile(workspace, samples.timeProfile);
  const isCandidate = createSymbolMatcher(name);
  const frameName = listFunctionNames(profile).find((other) => isCandidate(other) && demangleName(other) === name);
  const annotation = await getAnnotation(workspace, samples, { name: removeNameSuffix(frameName ?? name) }, context);
  const notes = [...annotation.warnings];
  const readLine = createLineReader(createdAt, (message) => notes.push(message));
  return { rows: buildAnnotationRows(annotation, { readLine, shortenSymbols }), notes };
}

function createListingOptions(
  workspace: Workspace,
  { step, name }: { step: number; name: string },
  stacks: readonly { frames: InlineFrame[] }[],
  isInlined: boolean,
): ListingOptions {
  const [module, func] = [workspace.getRevision(step), workspace.getFunctionWithCounts(step, name)];
  const blockMap = func && new BlockMap(module, func);
  const files = matchSourceFiles(
    new Set(stacks.flatMap(({ frames }) => frames.map(({ file }) => file))),
    func ? collectSourceLines(module, func).keys() : [],
  );
  return {
    shortenSymbols,
    resolveFile: (file) => files.get(file) ?? file,
    findBlockLabels: (frames) => blockMap?.findBlocks(frames, isInlined).map(({ label }) => label) ?? [],
  };
}
