/** A translation unit, or a Rust codegen unit, as the front end emitted it. File fields name cache entries. */
export interface UnitRecord {
  /** The source path as written in the command. A profile names static functions by it. */
  source: string;
  /** The directory that `source` and the paths in `flags` are relative to. */
  directory: string;
  bitcode: string;
  /** The options for optimizing `bitcode` and generating its code. */
  flags: string[];
  /** False if the build kept no object, or one that uses private symbols of others, as after rustc's ThinLTO. */
  hasReusableObject: boolean;
}

/** An object file that a link reads. `unit` is absent for assembly and prebuilt objects. */
export interface ObjectInput {
  kind: 'object';
  object: string;
  unit?: UnitRecord;
}

export type LinkInput =
  | ObjectInput
  | { kind: 'archive'; name: string; members: ObjectInput[] }
  /** A source file that the link command compiles itself. */
  | { kind: 'source'; words: string[]; unit: UnitRecord }
  | { kind: 'words'; words: string[] };

export interface LinkRecord {
  /** The compiler name that the build invoked. */
  driver: string;
  directory: string;
  outputPath: string;
  /** Cache entry of the output built with the project's original flags. */
  output: string;
  inputs: LinkInput[];
}

/** The shims' records, keyed by content digest, so that they stay valid if the build moves or copies a file. */
export interface BuildRecords {
  /** By digest of the object file or Rust library. Null if it has no IR. */
  units: Record<string, UnitRecord | null>;
  /** By `ElfSummary.loadedDigest` of the output, and of each optimized binary that replaced it. */
  links: Record<string, LinkRecord>;
  /** Absolute paths of the sources, headers and libraries that the commands read. */
  inputPaths: Record<string, true>;
  /** False if the build may depend on files that neither the source tree nor `inputPaths` covers. */
  areInputsKnown: boolean;
  /** Differences from the original build, such as a replaced compiler. */
  notes: string[];
}

export function listUnits({ inputs }: LinkRecord): UnitRecord[] {
  return inputs
    .flatMap((input) => (input.kind === 'archive' ? input.members : input))
    .flatMap((input) => (input.kind !== 'words' && input.unit) || []);
}

/** The arguments of `link` that are not recorded objects, archives or sources. */
export function listLinkWords({ inputs }: LinkRecord): string[] {
  return inputs.flatMap((input) => (input.kind === 'words' ? input.words : []));
}

/** The cache entries that `link` references. */
export function listCacheEntries(link: LinkRecord): string[] {
  const objects = link.inputs.flatMap((input) => (input.kind === 'archive' ? input.members : input));
  return [
    link.output,
    ...objects.flatMap((input) => (input.kind === 'object' ? input.object : [])),
    ...listUnits(link).map(({ bitcode }) => bitcode),
  ];
}

export function addNote({ notes }: BuildRecords, note: string): void {
  if (!notes.includes(note)) notes.push(note);
}
