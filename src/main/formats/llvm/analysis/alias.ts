import { getAttachment } from '../ir/attachments.ts';
import { getCallArguments, isCall } from '../ir/details.ts';
import { maySynchronize, getMemoryEffects } from './effects.ts';
import type { MetadataTable } from '../ir/metadata.ts';
import type { LlvmModule } from '../module.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { isSameValue, type Value } from '../../../core/ir/value.ts';
import { getMemoryAccess, getPointerOperand, getUnderlyingObject } from './address.ts';
import { isLocallyDefinedVariable } from './symbol-addresses.ts';

const MAX_TYPE_DEPTH = 32;

/**
 * Whether `writer` may modify the memory that the simple `load` reads. Assumes that shared operands have the same
 * value in both, so a query across loop iterations requires a `load` with a loop-invariant address.
 */
export function mayClobber(module: LlvmModule, writer: Instruction, load: Instruction): boolean {
  const effects = getMemoryEffects(module, writer);
  if (!effects.writes) return false;
  if (!effects.writesArgumentsOnly || (isCall(writer) && maySynchronize(module, writer))) return true;
  const loadedObject = getUnderlyingObject(module, getPointerOperand(load));
  const mayAliasLoad = (pointer: Value): boolean =>
    !areDistinctObjects(module, getUnderlyingObject(module, pointer), loadedObject);
  if (isCall(writer)) return getCallArguments(writer).some((value) => value.type.kind !== 'int' && mayAliasLoad(value));

  const [a, b] = [getMemoryAccess(module, writer), getMemoryAccess(module, load)];
  if (isSameValue(a.base, b.base)) return !(a.offset + a.size <= b.offset || b.offset + b.size <= a.offset);
  return mayAliasLoad(getPointerOperand(writer)) && !haveUnrelatedTypes(module.metadata, writer, load);
}

function areDistinctObjects(module: LlvmModule, a: Value, b: Value): boolean {
  const isAlloca = (value: Value): boolean => value.kind === 'instruction' && value.op === 'alloca';
  const isGlobalVariable = (value: Value): boolean =>
    value.kind === 'constant' && !!module.symbols.getVariable(value.text);
  // An alloca cannot alias an argument or a global, because it is allocated after function entry.
  const isArgumentOrGlobal = (value: Value): boolean => value.kind === 'argument' || isGlobalVariable(value);
  if (isSameValue(a, b)) return false;
  if (isAlloca(a) || isAlloca(b)) return [a, b].every((value) => isAlloca(value) || isArgumentOrGlobal(value));
  return [a, b].every((value) => value.kind === 'constant' && isLocallyDefinedVariable(module, value.text));
}

/** Type-based alias analysis: scalar types with the same root do not alias unless one is an ancestor of the other. */
function haveUnrelatedTypes(metadata: MetadataTable, first: Instruction, second: Instruction): boolean {
  const [a, b] = [getTbaaTypePath(metadata, first), getTbaaTypePath(metadata, second)];
  return a.length > 0 && a.at(-1) === b.at(-1) && !a.includes(b[0]) && !b.includes(a[0]);
}

/** Returns the scalar type of `access` and its ancestors up to the root. Empty if a node has an unsupported form. */
function getTbaaTypePath(metadata: MetadataTable, access: Instruction): string[] {
  const types: string[] = [];
  let reference = metadata.get(getAttachment(access.attachments, 'tbaa'))?.operands[1];
  for (let node = metadata.get(reference); node && types.length < MAX_TYPE_DEPTH; node = metadata.get(reference)) {
    const [name, parent, offset] = node.operands;
    if (!name?.startsWith('!"') || node.operands.length > 3 || (offset ?? 'i64 0') !== 'i64 0') break;
    // LLVM uniques nodes by content, so compare them by name.
    types.push(name);
    if (parent === undefined) return types;
    reference = parent;
  }
  return [];
}
