import { groupBy } from '../../core/group-by.ts';
import type { InputFile } from '../../formats/format.ts';
import { listDefinitions } from '../../formats/llvm/annotation/definitions.ts';
import { getSourceFileName, setSourceFileName } from '../../formats/llvm/ir/source-filename.ts';
import { parseIr, transformIr } from './ir-files.ts';

/**
 * A profile names a static function by its source path, so LLVM sums the counts of equally named functions from
 * `modules` that were compiled under one path. This gives each such module a path of its own: a new recording then keeps
 * them apart, and a summed record matches neither. Other modules are returned as they are.
 */
export function disambiguateSourceNames<Module extends InputFile>(modules: readonly Module[]): Module[] {
  if (modules.length === 1) return [...modules];
  const uniqueNames = new Map<Module, string>();
  for (const [source, group] of groupBy(modules, (module) => getSourceFileName(parseIr(module)))) {
    if (group.length === 1) continue;
    const localNames = group.flatMap((module) =>
      listDefinitions(parseIr(module)).flatMap(({ isLocal, linkageName, pgoName }) =>
        isLocal && !pgoName ? linkageName : [],
      ),
    );
    if (new Set(localNames).size === localNames.length) continue;
    group.forEach((module, index) => uniqueNames.set(module, `${source}.${index + 1}`));
  }
  return modules.map((module) => {
    const name = uniqueNames.get(module);
    return name === undefined
      ? module
      : { ...module, bytes: transformIr(module, (ir) => setSourceFileName(ir, name)).bytes };
  });
}
