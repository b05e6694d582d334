/** A JIT type: a set of atomic types, optionally specialized by a class, an array layout or a constant. */
export interface JitType {
  text: string;
  /** Bit set of the atomic types that it may contain. */
  atoms: number;
  /** `text` without the specialization. Null for an unknown type name, which may contain any value. */
  base: string | null;
}

const atomsByName = new Map<string, number>([['Bottom', 0]]);
/** The atom set of each runtime data type. */
const runtimeTypes: number[] = [];
let atomCount = 0;

function getAtoms(names: string): number {
  return names.split(' ').reduce((atoms, name) => atoms | (atomsByName.get(name) ?? 0), 0);
}

function defineType(name: string, atoms: number): number {
  atomsByName.set(name, atoms);
  return atoms;
}

const SIMPLE_TYPE_NAMES =
  'Uninit InitNull Bool Int Dbl Obj Res Func Cls ClsMeth RFunc RClsMeth LazyCls EnumClassLabel BoxedCell';
for (const name of SIMPLE_TYPE_NAMES.split(' ')) runtimeTypes.push(defineType(name, 1 << atomCount++));
let persistentAtoms = 0;
for (const name of ['Str', 'Vec', 'Dict', 'Keyset', 'Arr']) {
  const [staticAtom, sharedAtom, countedAtom] = ['Static', 'Shared', 'Counted'].map((kind) =>
    defineType(kind + name, 1 << atomCount++),
  );
  defineType(`Uncounted${name}`, sharedAtom);
  persistentAtoms |= defineType(`Persistent${name}`, staticAtom | sharedAtom);
  runtimeTypes.push(defineType(name, staticAtom | sharedAtom | countedAtom));
}

const ALL_ATOMS = defineType('Gen', (1 << atomCount) - 1);
const UNINIT = getAtoms('Uninit');
const CELL = defineType('Cell', ALL_ATOMS & ~getAtoms('BoxedCell'));
const ARRAY_LIKE = defineType('ArrLike', getAtoms('Vec Dict Keyset Arr'));
const PRIMITIVE = defineType(
  'PrimitiveInit',
  getAtoms('InitNull Bool Int Dbl Func Cls LazyCls ClsMeth EnumClassLabel'),
);
const UNCOUNTED = defineType('Uncounted', PRIMITIVE | persistentAtoms | UNINIT);
defineType('Primitive', PRIMITIVE | UNINIT);
defineType('UncountedInit', UNCOUNTED & ~UNINIT);
defineType('Counted', ALL_ATOMS & ~UNCOUNTED);
defineType('InitCell', CELL & ~UNINIT);
defineType('InitGen', ALL_ATOMS & ~UNINIT);
defineType('NonNull', CELL & ~defineType('Null', getAtoms('Uninit InitNull')));
defineType('NullableObj', getAtoms('Obj Null'));
defineType('FuncLike', getAtoms('Func RFunc'));
defineType('ClsMethLike', getAtoms('ClsMeth RClsMeth'));

const parsedTypes = new Map<string, JitType>();

export function parseType(text: string): JitType {
  let type = parsedTypes.get(text);
  if (!type) parsedTypes.set(text, (type = parseTypeUncached(text)));
  return type;
}

function parseTypeUncached(text: string): JitType {
  const hasBraces = text.startsWith('{') && text.endsWith('}');
  // A string constant may contain a pipe character.
  const members = /^\w+<".*">$/.test(text) ? [text] : (hasBraces ? text.slice(1, -1) : text).split('|');
  const names = members.map((member) => member.replace(/[<=].*/, '').replace(/^Boxed.*/, 'BoxedCell'));
  if (!names.every((name) => atomsByName.has(name))) return { text, atoms: ALL_ATOMS, base: null };
  const joinedNames = names.join('|');
  return { text, atoms: getAtoms(names.join(' ')), base: hasBraces ? `{${joinedNames}}` : joinedNames };
}

export const TOP = parseType('Gen');

/** Whether `type` contains every value of its atoms. */
export function isUnspecialized(type: JitType): boolean {
  return type.base === type.text;
}

function hasOnlyAtoms(type: JitType, atoms: number): boolean {
  return (type.atoms & ~atoms) === 0;
}

/** Conservative: true only if every value of `inner` is provably in `outer`. */
export function isSubtype(inner: JitType, outer: JitType): boolean {
  if (isUnspecialized(outer)) return hasOnlyAtoms(inner, outer.atoms);
  return inner.text === outer.text || inner.text === outer.text.replace('<=', '=');
}

/** Matches exact classes and constants, which are disjoint whenever their texts differ. */
const SINGLETON_PATTERN = /^(?:(?:Obj|Cls)=[^|]+|Int<-?\d+>|Bool<(?:true|false)>)$/;

/** Conservative: false only if `a` and `b` are provably disjoint. */
export function mayOverlap(a: JitType, b: JitType): boolean {
  if ((a.atoms & b.atoms) === 0) return false;
  return a.text === b.text || !SINGLETON_PATTERN.test(a.text) || !SINGLETON_PATTERN.test(b.text);
}

/** For analysis only: the resulting `text` is not valid HHVM syntax. */
function makeTypeFromAtoms(atoms: number): JitType {
  return { text: String(atoms), atoms, base: String(atoms) };
}

/** Returns a supertype of both `a` and `b`; `a` itself if it contains `b`. */
export function unionTypes(a: JitType, b: JitType): JitType {
  return isSubtype(b, a) ? a : makeTypeFromAtoms(a.atoms | b.atoms);
}

/** Returns a supertype of the intersection of `a` and `b`. */
export function intersectTypes(a: JitType, b: JitType): JitType {
  if (!mayOverlap(a, b)) return makeTypeFromAtoms(0);
  if (isSubtype(a, b)) return a;
  return isSubtype(b, a) ? b : makeTypeFromAtoms(a.atoms & b.atoms);
}

function normalizeCategory(category: string): string {
  return category.replace(/^BoxAnd/, '');
}

/** Returns the widest supertype of `type` that still satisfies the constraint `category`. */
export function relaxType(type: JitType, category: string): JitType {
  if (type.base === null || type.base.includes('Boxed')) return type;
  const unspecializedType = parseType(type.base);
  const uncountedInitType = hasOnlyAtoms(type, UNCOUNTED & ~UNINIT) ? parseType('UncountedInit') : null;
  switch (normalizeCategory(category)) {
    case 'Generic':
      return TOP;
    case 'Countness':
      return hasOnlyAtoms(type, UNCOUNTED) ? parseType('Uncounted') : unspecializedType;
    case 'CountnessInit':
      return uncountedInitType ?? unspecializedType;
    case 'IterBase':
      return uncountedInitType ?? (hasOnlyAtoms(type, ARRAY_LIKE) ? parseType('ArrLike') : unspecializedType);
    case 'Specific':
      return unspecializedType;
    default:
      return type;
  }
}

/** Whether `type` is specific enough for a translation with the constraint `category`. */
export function satisfiesCategory(type: JitType, category: string): boolean {
  const isSingleRuntimeType = runtimeTypes.some((atoms) => hasOnlyAtoms(type, atoms));
  const isCountnessKnown = isSingleRuntimeType || hasOnlyAtoms(type, UNCOUNTED);
  switch (normalizeCategory(category)) {
    case 'Generic':
      return true;
    case 'Countness':
      return isCountnessKnown;
    case 'CountnessInit':
    case 'IterBase':
      return isCountnessKnown && (type.atoms === UNINIT || (type.atoms & UNINIT) === 0);
    case 'Specific':
      return isSingleRuntimeType;
    default:
      return type.base !== null && !isUnspecialized(type);
  }
}
