import { getAttachment, filterAttachments, withAttachment } from '../ir/attachments.ts';
import { getCalleeSymbol, getDebugRecord, getFunctionHeader, type DebugRecord, type Header } from '../ir/details.ts';
import { getField, makeTuple, withFields, type MetadataNode, type MetadataTable } from '../ir/metadata.ts';
import type { LlvmModule } from '../module.ts';
import { encodeString } from '../ir/names.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';

type Fields = Record<string, string | null>;

/** Describes how debug info is remapped when code moves to another function. */
interface DebugInfoMapping {
  /** Returns the fields to change in the last location of an `inlinedAt` chain. */
  remapOutermostLocation(location: MetadataNode): Fields;
  /** Returns the replacement for a variable or label of the source function. */
  remapVariable(reference: string): string;
}

const EXTRACTED_FLAGS = 'DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized';
const INHERITED_FIELDS = ['file', 'line', 'scopeLine', 'unit', 'keyInstructions'];
const DEBUG_ATTACHMENTS = ['dbg', 'DIAssignID', 'heapallocsite'];

/** Only a subprogram that belongs to a compile unit can be the scope of code. */
function getSubprogram(metadata: MetadataTable, func: Func): string | null {
  const subprogram = getAttachment(getFunctionHeader(func).attachments, 'dbg');
  return getField(metadata.get(subprogram), 'unit') ? subprogram : null;
}

/** Returns a line 0 location in `func`, or null if `func` has no debug info. */
export function createArtificialLocation(metadata: MetadataTable, func: Func): string | null {
  const scope = getSubprogram(metadata, func);
  return scope && metadata.add(createNode('DILocation', { line: '0', scope }));
}

/** Adds a location to `call` if it became a direct call, because the verifier requires one on inlinable calls. */
export function ensureDirectCallLocation({ metadata, symbols }: LlvmModule, call: Instruction): void {
  const { func } = call.parent;
  if (!func || getAttachment(call.attachments, 'dbg') || !getSubprogram(metadata, func)) return;
  const callee = getCalleeSymbol(call);
  const header = callee && symbols.getSignature(callee)?.header;
  if (!header || !getAttachment(header.attachments, 'dbg')) return;
  call.attachments = withAttachment(call.attachments, 'dbg', createArtificialLocation(metadata, func));
}

/** Creates a new subprogram, scopes and variables for `func`, a full or partial clone of `source`. */
export function cloneDebugInfo(metadata: MetadataTable, func: Func, source: Func, extent: 'copy' | 'part'): void {
  const original = getSubprogram(metadata, source);
  const originalNode = metadata.get(original);
  if (!original || !originalNode) return stripDebugInfo(metadata, func.blocks);
  const subprogram = metadata.reserveReference();
  const scopes = new Map([[original, subprogram]]);
  const cloneScope = (node: MetadataNode): string | null =>
    copyChain(metadata, getField(node, 'scope'), 'scope', scopes);
  const remapVariable = memoize((reference) => {
    const node = metadata.get(reference);
    const changes: Fields = extent === 'part' ? { arg: null } : {};
    // Distinct, so that two variables that differed only in `arg` are not uniqued.
    return node
      ? metadata.add({ ...withFields(node, { ...changes, scope: cloneScope(node) }), distinct: true })
      : reference;
  });

  const linkageName = `"${encodeString(func.name)}"`;
  if (extent === 'copy') {
    const retainedNodeReferences = metadata.get(getField(originalNode, 'retainedNodes'))?.operands ?? [];
    const locals = retainedNodeReferences.filter((node) =>
      ['DILocalVariable', 'DILabel'].includes(metadata.get(node)?.kind ?? ''),
    );
    const retainedNodes = metadata.add(makeTuple(locals.map(remapVariable)));
    metadata.defineNode(subprogram, withFields(originalNode, { linkageName, retainedNodes, declaration: null }));
  } else {
    const inheritedFields = Object.fromEntries(INHERITED_FIELDS.map((name) => [name, getField(originalNode, name)]));
    const type = metadata.add(createNode('DISubroutineType', { types: '!{}' }));
    const fields = { name: linkageName, linkageName, scope: inheritedFields.file, type, spFlags: EXTRACTED_FLAGS };
    metadata.defineNode(subprogram, createNode('DISubprogram', { ...fields, ...inheritedFields }, true));
  }
  const header = getFunctionHeader(func);
  func.detail = { ...header, attachments: withAttachment(header.attachments, 'dbg', subprogram) } satisfies Header;
  remapDebugInfo(metadata, func.blocks, {
    remapOutermostLocation: (location) => ({ scope: cloneScope(location) }),
    remapVariable,
  });
}

/** Marks `blocks`, a clone of the body of `callee`, as inlined at `call`. */
export function inlineDebugInfo(metadata: MetadataTable, blocks: Block[], callee: Func, call: Instruction): void {
  const site = getAttachment(call.attachments, 'dbg');
  const siteNode = metadata.get(site);
  if (siteNode && getSubprogram(metadata, callee)) {
    // Distinct, so that two calls at the same line and column remain separate inline frames.
    const inlinedAt = metadata.add({ ...siteNode, distinct: true });
    return remapDebugInfo(metadata, blocks, {
      remapOutermostLocation: () => ({ inlinedAt }),
      remapVariable: (reference) => reference,
    });
  }
  stripDebugInfo(metadata, blocks);
  if (!site) return;
  for (const instruction of blocks.flatMap((block) => block.getInstructions())) {
    instruction.attachments = withAttachment(instruction.attachments, 'dbg', site);
  }
}

function remapDebugInfo(metadata: MetadataTable, blocks: readonly Block[], mapping: DebugInfoMapping): void {
  const locations = new Map<string, string>();
  const remapLocation = (reference: string): string =>
    copyChain(metadata, reference, 'inlinedAt', locations, mapping.remapOutermostLocation) ?? reference;
  const remapAssignmentId = memoize(() => metadata.add(createNode('DIAssignID', {}, true)));
  const remapLoop = memoize((reference) => copyLoop(metadata, reference, remapLocation));
  const remappers = Object.entries({ dbg: remapLocation, DIAssignID: remapAssignmentId, 'llvm.loop': remapLoop });
  const remapAttachments = memoize((attachments) =>
    remappers.reduce((remapped, [kind, remapNode]) => {
      const node = getAttachment(remapped, kind);
      return node ? withAttachment(remapped, kind, remapNode(node)) : remapped;
    }, attachments),
  );
  for (const block of blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      if (instruction.role === 'debug') {
        const detail = getDebugRecord(instruction);
        const isInlined = getField(metadata.get(getAttachment(instruction.attachments, 'dbg')), 'inlinedAt') !== null;
        instruction.detail = {
          ...detail,
          variable: isInlined ? detail.variable : mapping.remapVariable(detail.variable),
          assignment: detail.assignment && { ...detail.assignment, id: remapAssignmentId(detail.assignment.id) },
        } satisfies DebugRecord;
      }
      instruction.attachments = remapAttachments(instruction.attachments);
    }
  }
}

function stripDebugInfo(metadata: MetadataTable, blocks: readonly Block[]): void {
  const stripLoopLocations = memoize((reference) => copyLoop(metadata, reference, () => null));
  for (const block of blocks) {
    for (const instruction of block.getInstructions()) {
      const { attachments } = instruction;
      if (instruction.role === 'debug') instruction.erase();
      else if (DEBUG_ATTACHMENTS.some((kind) => attachments.includes(kind))) {
        instruction.attachments = filterAttachments(attachments, (kind) => !DEBUG_ATTACHMENTS.includes(kind));
      }
    }
    const { terminator } = block;
    const node = getAttachment(terminator.attachments, 'llvm.loop');
    if (node) terminator.attachments = withAttachment(terminator.attachments, 'llvm.loop', stripLoopLocations(node));
  }
}

/** Copies the chain of nodes linked by the field `link`, from `start` up to the first node already in `copies`. */
function copyChain(
  metadata: MetadataTable,
  start: string | null,
  link: string,
  copies: Map<string, string>,
  getLastNodeChanges?: (node: MetadataNode) => Fields,
): string | null {
  const chain = new Map<string, MetadataNode>();
  let reference = start;
  while (reference && !copies.has(reference) && !chain.has(reference)) {
    const node = metadata.get(reference);
    if (!node) break;
    chain.set(reference, node);
    reference = getField(node, link);
  }
  let copy = reference && (copies.get(reference) ?? reference);
  for (const [original, node] of [...chain].reverse()) {
    copy = metadata.add(withFields(node, copy ? { [link]: copy } : (getLastNodeChanges?.(node) ?? {})));
    copies.set(original, copy);
  }
  return copy;
}

function copyLoop(metadata: MetadataTable, loop: string, remapLocation: (location: string) => string | null): string {
  const properties = metadata.get(loop)?.operands.slice(1) ?? [];
  const isLocation = (operand: string): boolean => metadata.get(operand)?.kind === 'DILocation';
  if (!properties.some(isLocation)) return loop;
  const remapped = properties.flatMap((operand) => (isLocation(operand) ? (remapLocation(operand) ?? []) : operand));
  const reference = metadata.reserveReference();
  return metadata.defineNode(reference, makeTuple([reference, ...remapped], true));
}

function createNode(kind: string, fields: Fields, distinct = false): MetadataNode {
  return withFields({ distinct, kind, operands: [], fieldNames: [] }, fields);
}

function memoize(compute: (key: string) => string): (key: string) => string {
  const cache = new Map<string, string>();
  return (key) => {
    let value = cache.get(key);
    if (value === undefined) cache.set(key, (value = compute(key)));
    return value;
  };
}
