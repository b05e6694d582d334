import { getFunctionHeader, type Header } from '../ir/details.ts';
import type { LlvmModule } from '../module.ts';
import { Func } from '../../../core/ir/function.ts';
import { Argument, type Value } from '../../../core/ir/value.ts';
import { cloneBlocks, type CloneMap } from '../../../core/transform/clone.ts';
import { cloneDebugInfo } from './debug-info.ts';
import { getFunctionAttributes, setFunctionAttributes } from './function-attributes.ts';

/** Clauses that describe the symbol or its entry point rather than the body. */
const SYMBOL_CLAUSES = ['comdat', 'prefix', 'prologue', 'partition'];

/**
 * Returns an unsaved internal clone of `func` with separate debug info. It has the counts of `func`: divide them with
 * `setEntryCount`. Call `checkClonable` first.
 */
export function cloneFunction(module: LlvmModule, func: Func, name: string): { clone: Func; copies: CloneMap } {
  const { clone, copies } = createTemporaryClone(func, name);
  clone.detail = { ...getFunctionHeader(func), linkage: 'internal', attachments: '' } satisfies Header;
  const attributes = new Map(getFunctionAttributes(module, func));
  for (const clause of SYMBOL_CLAUSES) attributes.delete(clause);
  setFunctionAttributes(module, clone, attributes);
  cloneDebugInfo(module.metadata, clone, func, 'copy');
  return { clone, copies };
}

/** Returns a clone that shares the header and debug info of `func`. It may be edited and inlined, but not saved. */
export function createTemporaryClone(func: Func, name = func.name): { clone: Func; copies: CloneMap } {
  const clone = new Func(name, func.dialect);
  clone.detail = func.detail;
  clone.entryCount = func.entryCount;
  const values = new Map<Value, Value>();
  clone.parameters = func.parameters.map((parameter) => {
    const copy = new Argument(parameter.type);
    copy.name = parameter.name;
    copy.number = parameter.number;
    copy.attributes = parameter.attributes;
    values.set(parameter, copy);
    return copy;
  });
  return { clone, copies: cloneBlocks(func.blocks, { destination: clone, values }) };
}
