import { InputError } from '../errors.ts';
import type { FunctionInfo, Module } from './module.ts';

const MAX_SUGGESTIONS = 5;

/** Looks up a user-supplied `name`. Throws `InputError` with suggestions if `module` does not define it. */
export function findFunction(module: Module, name: string): FunctionInfo {
  const functions = module.listFunctions();
  const nameWithoutSigil = name.replace(/^@/, '');
  const exactMatch =
    functions.find((info) => info.name === name) ?? functions.find((info) => info.name === nameWithoutSigil);
  if (exactMatch) return exactMatch;
  const suggestions = functions
    .filter((info) => info.name.toLowerCase().includes(nameWithoutSigil.toLowerCase()))
    .slice(0, MAX_SUGGESTIONS);
  throw new InputError({
    file: module.fileName,
    cause: `no function "${name}" is defined in the module`,
    hint:
      suggestions.length > 0
        ? `Did you mean ${suggestions.map((info) => info.name).join(', ')}?`
        : 'List the names with `hotbench functions`.',
  });
}
