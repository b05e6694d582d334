import { InputError } from '../../core/errors.ts';
import { groupBy } from '../../core/group-by.ts';
import type { LinkInterface } from '../../formats/llvm/ir/link-interface.ts';

/** A translation unit of a compilation database. */
export interface LinkUnit {
  /** The source's path, relative to the directory that holds all sources. */
  file: string;
  /** The build system's target, if it is known. */
  target?: string;
  symbols: LinkInterface;
}

export interface TargetSelection {
  databaseName: string;
  /** A build system's target, or the `file` of a unit. */
  target?: string;
  warn?(message: string): void;
}

/** The database describes several programs, and `targets` are the choices. */
export class TargetRequiredError extends InputError {
  readonly targets: string[];

  constructor(file: string, cause: string, targets: string[]) {
    super({ file, cause, hint: `Choose one with --target: ${targets.join(', ')}` });
    this.targets = targets;
  }
}

/**
 * Returns the `units` of one program. A database has no link commands, so a target consists of its own units and,
 * as in a link with static libraries, of those that define the symbols that it needs.
 */
export function selectTargetUnits<Unit extends LinkUnit>(units: readonly Unit[], selection: TargetSelection): Unit[] {
  const { databaseName, target, warn } = selection;
  const mainUnits = units.filter(({ symbols }) => symbols.defined.has('@main'));
  const programs = [...new Set(mainUnits.map((unit) => unit.target ?? unit.file))];
  if (target === undefined) {
    if (programs.length <= 1) return removeRecompiledUnits(units, selection);
    throw new TargetRequiredError(databaseName, `the database has ${programs.length} programs`, programs);
  }
  const selectedUnits = new Set(units.filter((unit) => (unit.target ?? unit.file) === target));
  if (selectedUnits.size === 0) {
    const targets = [...new Set([...programs, ...units.flatMap((unit) => unit.target ?? [])])];
    throw new TargetRequiredError(databaseName, `the database has no target "${target}"`, targets);
  }
  const libraryUnits = units.filter((unit) => !selectedUnits.has(unit) && !programs.includes(unit.target ?? unit.file));
  addDependencies(selectedUnits, removeRecompiledUnits(libraryUnits, selection), databaseName);
  const omittedUnits = libraryUnits.filter(
    (unit) => !selectedUnits.has(unit) && !unit.target && unit.symbols.hasConstructors,
  );
  if (omittedUnits.length > 0) {
    const files = omittedUnits.map(({ file }) => file).join(', ');
    warn?.(`${target} references no symbol of ${files}, so their static constructors are not part of it.`);
  }
  const inDatabaseOrder = units.filter((unit) => selectedUnits.has(unit));
  return removeRecompiledUnits(inDatabaseOrder, selection);
}

function addDependencies<Unit extends LinkUnit>(
  selectedUnits: Set<Unit>,
  libraryUnits: Unit[],
  databaseName: string,
): void {
  const definitions = libraryUnits.flatMap((unit) => Array.from(unit.symbols.defined, (symbol) => ({ symbol, unit })));
  const definitionsBySymbol = groupBy(definitions, ({ symbol }) => symbol);
  const defined = new Set([...selectedUnits].flatMap(({ symbols }) => [...symbols.defined]));
  // The iteration also visits the units that it adds.
  for (const { symbols } of selectedUnits) {
    for (const symbol of symbols.undefined) {
      const candidates = defined.has(symbol) ? [] : (definitionsBySymbol.get(symbol) ?? []).map(({ unit }) => unit);
      const strongCandidates = candidates.filter((unit) => unit.symbols.strong.has(symbol));
      if (strongCandidates.length > 1) {
        const cause = `${strongCandidates.map(({ file }) => file).join(' and ')} each define ${symbol.slice(1)}`;
        throw new InputError({ file: databaseName, cause, hint: 'Use `hotbench build`, which records the links.' });
      }
      const unit = strongCandidates.at(0) ?? candidates.at(0);
      if (!unit) continue;
      selectedUnits.add(unit);
      for (const definition of unit.symbols.defined) defined.add(definition);
    }
  }
}

/** A file may be compiled twice as alternatives, as for a static and a shared library, or twice into one program. */
function removeRecompiledUnits<Unit extends LinkUnit>(units: readonly Unit[], { warn }: TargetSelection): Unit[] {
  const uniqueUnitsByFile = new Map<string, Unit[]>();
  return units.filter((unit) => {
    const earlierUnits = uniqueUnitsByFile.get(unit.file) ?? [];
    const isAlternative = (earlierUnit: Unit): boolean =>
      earlierUnit.target !== unit.target ||
      [...unit.symbols.strong].some((symbol) => earlierUnit.symbols.strong.has(symbol));
    if (earlierUnits.some(isAlternative)) {
      warn?.(`${unit.file} is compiled more than once, for different links. Its first entry is used.`);
      return false;
    }
    uniqueUnitsByFile.set(unit.file, [...earlierUnits, unit]);
    return true;
  });
}
