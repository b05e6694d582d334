import path from 'node:path';
import { getValue, type CompilerArgument, type CompilerCommand } from './compiler-command.ts';

/*
 * Stored flags are the flags of a compile command that still apply after the front end. They are stored in the module,
 * so they are read from untrusted files. Each is one word, which cannot change how its neighbors are parsed.
 */

/** Options with a value that affect code generation or the link. The front end writes the others into the IR. */
const VALUE_OPTIONS =
  `(no-)?sanitize(-(trap|recover|coverage|address-[a-z-]+|memory-track-origins))? fp-contract fp-model denormal-fp-math
   veclib basic-block-sections tls-model cf-protection lto align-loops binutils-version openmp visibility
   xray-[a-z-]+`.split(/\s+/);
const CODE_OPTION = new RegExp(`^-f(${VALUE_OPTIONS.join('|')})=`);
/** `-f` options without a value that only affect diagnostics or debug paths. */
const FRONT_END_SWITCH = /^-f(no-)?(.*diagnostics|show-|ansi-escape|spell-checking|debug-compilation-dir|pch-|modules)/;
const CODE_FLAG = /^(-O([13sz]|fast)$|--target=|-m|-f[\w+-]+$|-g(z|dwarf-aranges$)|-pg$|-Wa,|-fpass-plugin=)/;
const LINK_FLAG = /^(-B|--sysroot=|--gcc-(toolchain|install-dir)=|--?(stdlib|rtlib|unwindlib)=|-pthread$)/;

/** Flags that can neither run a program, load a plugin nor write a file. */
const SAFE_CODE_FLAGS: readonly RegExp[] = [
  /^(-O([13sz]|fast)|--target=[\w.-]+|-f(?!ilelist|ramework)[\w+-]+|-gz(=\w+)?|-gdwarf-aranges|-pg)$/,
  /^-m(?!mlir|llvm|odule|ulti)[\w.,+=-]+$/,
  /^-mllvm=--?(?!.*\b(load|plugin|file|filename|dir|directory|output|path|dump|print|view|dot|log|interactive)\b)[a-z][\w-]*(=[\w.-]+)?$/,
  new RegExp(`${CODE_OPTION.source}[\\w.,+-]+$`),
  /^-Wa,(--noexecstack|-m[\w=-]+)$/,
];
const SAFE_LINK_FLAGS: readonly RegExp[] = [
  /^(-pthread|-static[\w+-]*|-(no-)?pie|-rdynamic|-shared|-s|-nostdlib[\w+]*|-nodefaultlibs|-nostartfiles)$/,
  /^(--?(stdlib|rtlib|unwindlib)=[\w+-]+|-fuse-ld=(bfd|gold|lld|mold)|-l[\w.:+-]+|-[LIDU].+)$/,
  /^-Wl(,(--(no-)?(gc-sections|as-needed|whole-archive|undefined)|--(start|end)-group|--export-dynamic|-E|-O\d|--build-id(=\w+)?|-z,[\w=-]+|-rpath[,=][^,@][^,]*|--wrap[,=]\w+))+$/,
  /^(\/|[A-Z]:\\).*\.(a|o|so(\.\d+)*|dylib|rlib|s|S|sx)$/,
];

/** Options whose effect the IR records for each function. In a linked module they would apply to every function. */
const PER_UNIT_FLAG =
  /^-(O|m(?!cmodel|llvm)|f(no-)?(.*math|fp-|signed-zeros|approx-func|honor-|denormal|(pic|pie|PIC|PIE)$|lto))/;

/** Returns the flags of `command` that a later compile or link of its IR needs. */
export function selectStoredFlags(command: CompilerCommand): string[] {
  const level = command.arguments.findLast(({ words }) => words[0].startsWith('-O'));
  return command.arguments.flatMap((argument) => {
    const flag = toSingleWord(argument, command.directory);
    if (['library', 'linker', 'input', 'other-source', 'lto'].includes(argument.role)) return flag;
    if (argument.role !== 'general' || FRONT_END_SWITCH.test(flag) || (flag.startsWith('-O') && argument !== level))
      return [];
    return isCodeFlag(flag) || LINK_FLAG.test(flag) ? flag : [];
  });
}

/** Whether the stored `flag` applies to code generation. Every stored flag applies to the link. */
export function isCodeFlag(flag: string): boolean {
  return CODE_FLAG.test(flag) || CODE_OPTION.test(flag);
}

export function isSafeFlag(flag: string): boolean {
  return [...SAFE_CODE_FLAGS, ...SAFE_LINK_FLAGS].some((pattern) => pattern.test(flag));
}

/** Combines the stored flags of the translation units of one module or program. */
export function mergeStoredFlags(units: readonly (readonly string[])[]): string[] {
  const distinctUnits = [...new Map(units.map((flags) => [flags.join('\0'), flags])).values()];
  const isShared = (flag: string): boolean => distinctUnits.every((flags) => flags.includes(flag));
  const flags = distinctUnits.flat().filter((flag) => !PER_UNIT_FLAG.test(flag) || isShared(flag));
  // The last occurrence decides between opposite flags, and satisfies the order of libraries.
  return flags.filter((flag, index) => flag.startsWith('-Wl,') || flags.lastIndexOf(flag) === index);
}

/** Joins an option to its value, and makes paths absolute. */
export function toSingleWord(argument: CompilerArgument, directory: string): string {
  const [option, value] = argument.words;
  if (!option.startsWith('-')) return path.resolve(directory, option);
  if (/^-[LIBT]/.test(option)) return option.slice(0, 2) + path.resolve(directory, getValue(argument));
  if (value === undefined) return option;
  if (option === '-target') return `--target=${value}`;
  if (option === '-mllvm' || option === '--sysroot') return `${option}=${value}`;
  if (option === '-Xassembler') return `-Wa,${value}`;
  if (option === '-Xlinker') return `-Wl,${value}`;
  return /^-[lDU]$/.test(option) ? option + value : `${argument.role === 'linker' ? '-Wl,' : ''}${option},${value}`;
}
