import { getAttachment, withAttachment } from '../ir/attachments.ts';
import { getCalleeSymbol } from '../ir/details.ts';
import { makeTuple, type MetadataTable } from '../ir/metadata.ts';
import type { Block } from '../../../core/ir/block.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { Constant } from '../../../core/ir/value.ts';

const SCOPE_LISTS = ['alias.scope', 'noalias'];

export function isScopeDeclaration(instruction: Instruction): boolean {
  return getCalleeSymbol(instruction) === '@llvm.experimental.noalias.scope.decl';
}

/** Drops `!alias.scope` and `!noalias` lists that use a scope declared in `loop`, valid for one iteration only. */
export function dropLoopLocalScopes(metadata: MetadataTable, loop: readonly Block[]): void {
  const getScopes = (list: string | null): readonly string[] => metadata.get(list)?.operands ?? [];
  const instructions = loop.flatMap((block) => block.getInstructions());
  const lists = instructions.filter(isScopeDeclaration).map(({ operands }) => operands[1]);
  const loopScopes = new Set(lists.flatMap((list) => (list.kind === 'constant' ? getScopes(list.text) : [])));
  for (const access of instructions) {
    for (const kind of SCOPE_LISTS) {
      const usesLoopScope = getScopes(getAttachment(access.attachments, kind)).some((scope) => loopScopes.has(scope));
      if (usesLoopScope) access.attachments = withAttachment(access.attachments, kind, null);
    }
  }
}

/** Clones the `noalias` scopes of an inlined body, so that they do not apply across two calls of the callee. */
export function cloneNoaliasScopes(metadata: MetadataTable, blocks: Iterable<Block>): void {
  const clonedScopes = new Map<string, string>();
  const cloneScope = (scope: string): string => {
    let clonedScope = clonedScopes.get(scope);
    if (!clonedScope) {
      const reference = metadata.reserveReference();
      const domainAndName = metadata.get(scope)?.operands.slice(1) ?? [];
      clonedScopes.set(
        scope,
        (clonedScope = metadata.defineNode(reference, makeTuple([reference, ...domainAndName], true))),
      );
    }
    return clonedScope;
  };
  const cloneScopeList = (list: string): string =>
    metadata.add(makeTuple((metadata.get(list)?.operands ?? []).map(cloneScope)));

  for (const instruction of [...blocks].flatMap((block) => block.getInstructions())) {
    const declaredList = isScopeDeclaration(instruction) ? instruction.operands[1] : null;
    if (declaredList?.kind === 'constant')
      instruction.setOperand(1, new Constant(declaredList.type, cloneScopeList(declaredList.text)));
    for (const kind of SCOPE_LISTS) {
      const list = getAttachment(instruction.attachments, kind);
      if (list) instruction.attachments = withAttachment(instruction.attachments, kind, cloneScopeList(list));
    }
  }
}
