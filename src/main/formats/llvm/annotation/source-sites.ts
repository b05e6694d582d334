import type { CodeSite } from '../../../core/estimates/observations.ts';
import type { SourceScope, Subprogram } from '../../../core/estimates/source-scopes.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { getAttachment } from '../ir/attachments.ts';
import { getCalleeSymbol, isCall } from '../ir/details.ts';
import { getFilePath } from '../ir/locations.ts';
import { getField, parseStringOperand, type MetadataNode, type MetadataTable } from '../ir/metadata.ts';

const NO_CODE_INTRINSIC = /^@llvm\.(lifetime|dbg|assume|expect|experimental\.noalias|pseudoprobe)/;
const MAX_SCOPE_DEPTH = 10_000;

export function readSubprogram(metadata: MetadataTable, node: MetadataNode): Subprogram {
  const linkageName = getField(node, 'linkageName');
  return {
    name: parseStringOperand(getField(node, 'name') ?? '""'),
    symbol: linkageName && parseStringOperand(linkageName),
    file: getFilePath(metadata.get(getField(node, 'file'))),
    startLine: Number(getField(node, 'line')),
  };
}

/** Groups the source locations of `func`, which is `subprogram`, by scope. A caller precedes its callees. */
export function collectSourceScopes(metadata: MetadataTable, func: Func, subprogram: Subprogram): SourceScope[] {
  const scopes = new Map<string, SourceScope>();
  const callers = new Map<MetadataNode, NonNullable<SourceScope['caller']>>();
  const addSite = (
    location: MetadataNode,
    code: Pick<CodeSite, 'block' | 'isBranch' | 'indirectCall'>,
  ): NonNullable<SourceScope['caller']> => {
    const [inlinedAt, lexicalScope] = [getField(location, 'inlinedAt'), metadata.get(getField(location, 'scope'))];
    const fileNode = metadata.get(getField(lexicalScope, 'file'));
    const key = `${inlinedAt} ${getField(fileNode, 'filename')}`;
    const callLocation = metadata.get(inlinedAt);
    const scope = scopes.get(key) ?? {
      subprogram: callLocation ? findSubprogram(metadata, lexicalScope) : subprogram,
      file: getFilePath(fileNode),
      caller: (callLocation && callers.get(callLocation)) ?? null,
      sites: [],
    };
    const site = { line: Number(getField(location, 'line')), column: Number(getField(location, 'column')), ...code };
    scopes.set(key, scope);
    scope.sites.push(site);
    return { scope, site };
  };
  for (const block of func.blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const location = metadata.get(getAttachment(instruction.attachments, 'dbg'));
      if (!location || instruction.role !== 'executable') continue;
      const newCalls = new Set<MetadataNode>();
      let call = metadata.get(getField(location, 'inlinedAt'));
      for (; call && !callers.has(call) && !newCalls.has(call); call = metadata.get(getField(call, 'inlinedAt')))
        newCalls.add(call);
      for (const newCall of [...newCalls].reverse()) callers.set(newCall, addSite(newCall, { block: null }));
      const isBranch = instruction === block.last && block.successors.length > 1 && instruction.op !== 'invoke';
      const indirectCall = isCall(instruction) && instruction.operands[0].kind !== 'constant' ? instruction : undefined;
      addSite(location, { block: generatesCode(instruction) ? block : null, isBranch, indirectCall });
    }
  }
  // The prologue and epilogue have the lines of the declaration and of the braces, which the IR may lack.
  for (const {
    sites,
    file,
    subprogram: { startLine, file: startFile },
  } of scopes.values()) {
    const lastLine = sites.reduce((maxLine, { line }) => Math.max(maxLine, line), 0);
    for (const line of file === startFile ? [startLine, startLine + 1, lastLine + 1] : [])
      sites.push({ line, column: 0, block: null });
  }
  return [...scopes.values()];
}

function findSubprogram(metadata: MetadataTable, scope: MetadataNode | null): Subprogram {
  let node = scope;
  for (let depth = 0; node && node.kind !== 'DISubprogram' && depth < MAX_SCOPE_DEPTH; depth++)
    node = metadata.get(getField(node, 'scope'));
  return node ? readSubprogram(metadata, node) : { name: '', symbol: null, file: '', startLine: 0 };
}

function generatesCode(instruction: Instruction): boolean {
  const { op, parent } = instruction;
  if (op === 'br') return parent.successors.length > 1;
  return op !== 'phi' && op !== 'alloca' && !NO_CODE_INTRINSIC.test(getCalleeSymbol(instruction) ?? '');
}
