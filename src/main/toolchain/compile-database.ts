import path from 'node:path';
import { split } from 'shlex';
import { z } from 'zod';
import { InputError } from '../core/errors.ts';
import { parseClangFlags, type ClangFlags } from './command-line/clang-flags.ts';
import { getValue, selectArguments } from './command-line/compiler-command.ts';

const entryLocationSchema = z.object({ directory: z.string(), file: z.string(), output: z.string().optional() });
const databaseSchema = z.array(
  z.union([
    entryLocationSchema.extend({ arguments: z.array(z.string()) }),
    entryLocationSchema
      .extend({ command: z.string() })
      .transform((entry) => ({ ...entry, arguments: split(entry.command) })),
  ]),
);

/** The object directories of CMake (`CMakeFiles/NAME.dir/`) and Meson (`NAME.p/`). */
const TARGET_DIRECTORY = /CMakeFiles[\\/]([^\\/]+)\.dir[\\/]|([^\\/]+)\.p[\\/]/;

interface DatabaseFile {
  name: string;
  bytes: Buffer;
}

export interface DatabaseEntry extends ClangFlags {
  /** `source` is C or C++, and `unsupported` is any language that clang does not compile. */
  kind: 'source' | 'assembly' | 'unsupported';
  /** The path as the command passes it. */
  file: string;
  /** The build system's target, if the path of the object file shows it. */
  target?: string;
}

/** Returns the entries of a compile_commands.json that produce an object file, with `extraFlags` appended. */
export function readCompileDatabase(file: DatabaseFile, extraFlags: readonly string[] = []): DatabaseEntry[] {
  const entries = new Map<string, DatabaseEntry>();
  for (const entry of parseDatabase(file)) {
    const directory = path.resolve(path.dirname(file.name), entry.directory);
    const flags = parseClangFlags([...entry.arguments, ...extraFlags], directory);
    if (entry.arguments.some((word) => /^(-emit-pch|(-x)?c(\+\+)?-header)$/.test(word))) continue;
    if (/\.(h|H|hh|hpp|hxx)$/.test(entry.file)) continue;
    const sourcePath = path.resolve(directory, entry.file);
    const source = flags.original.arguments.find(({ words }) => path.resolve(directory, words[0]) === sourcePath);
    const isAssembly = /\.(s|S|sx)$/.test(entry.file);
    const output = selectArguments(flags.original, 'output').map(getValue).at(-1) ?? entry.output ?? '';
    // An entry's first word is its compiler, whatever its name.
    const ignoredArguments = [source, ...(flags.driver ? [] : selectArguments(flags.original, 'input').slice(0, 1))];
    const remainingArguments = flags.command.arguments.filter((argument) => !ignoredArguments.includes(argument));
    // Keyed by output: a database that is appended to, as by Bear, lists a rebuilt file again.
    entries.set(`${sourcePath}\0${path.resolve(directory, output)}`, {
      ...flags,
      command: { ...flags.command, arguments: remainingArguments },
      kind: source?.role === 'source' ? 'source' : isAssembly ? 'assembly' : 'unsupported',
      file: source?.words[0] ?? entry.file,
      target: TARGET_DIRECTORY.exec(output)?.slice(1).join(''),
    });
  }
  if ([...entries.values()].some(({ kind }) => kind === 'source')) return [...entries.values()];
  throw new InputError({ file: file.name, cause: 'the database has no C or C++ entry', hint: 'Regenerate it.' });
}

function parseDatabase(file: DatabaseFile): z.infer<typeof databaseSchema> {
  try {
    return databaseSchema.parse(JSON.parse(new TextDecoder().decode(file.bytes)));
  } catch (error) {
    const detail =
      error instanceof z.ZodError
        ? `entry ${Number(error.issues[0].path[0]) + 1}`
        : (error as Error).message.replace(/\s+/g, ' ');
    const hint = 'It must be a JSON array in which each entry has "directory", "file", and "command" or "arguments".';
    throw new InputError({ file: file.name, cause: `the compilation database is not valid (${detail})`, hint });
  }
}
