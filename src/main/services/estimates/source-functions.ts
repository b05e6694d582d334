import { normalizePath, removeTemplateArguments } from '../../core/estimates/line-index.ts';
import { isMangled, normalizeSymbol, type SourceFunction } from '../../core/estimates/line-profile.ts';
import { shortenDemangledName } from '../../platform/demangle/short-name.ts';
import { getShortName } from '../function-names.ts';

/** Returns a function that identifies code by its `name` in a profile, which may be mangled, demangled or unqualified. */
export function createFunctionIdentifier(): (
  name: string,
  file: string,
) => Pick<SourceFunction, 'name' | 'symbol' | 'file'> {
  const identities = new Map<string, Pick<SourceFunction, 'name' | 'symbol'>>();
  return (name, file) => {
    const identity = identities.get(name) ?? parseName(name);
    identities.set(name, identity);
    return { ...identity, file: normalizePath(file) };
  };
}

function parseName(name: string): Pick<SourceFunction, 'name' | 'symbol'> {
  const symbol = isMangled(name) ? normalizeSymbol(name) : null;
  const qualifiedName = symbol ? getShortName(symbol) : shortenDemangledName(name.replace(/^([\w$]+)\..*/, '$1'));
  return { name: removeTemplateArguments(qualifiedName.replace(/^.*::/, '')), symbol };
}
