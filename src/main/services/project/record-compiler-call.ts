import fs from 'node:fs';
import path from 'node:path';
import { join, quote } from 'shlex';
import { computeDigest } from '../../platform/content-cache.ts';
import {
  getOutputPath,
  parseCompilerCommand,
  selectArguments,
  selectWords,
  toWords,
  type CompilerArgument,
  type CompilerCommand,
} from '../../toolchain/command-line/compiler-command.ts';
import { translateGccOptions } from '../../toolchain/command-line/gcc-options.ts';
import { formatResponseFile } from '../../toolchain/command-line/response-files.ts';
import { getDriverWords, isGcc } from '../../toolchain/shims/shim-directory.ts';
import type { ShimCall, ShimResponse } from '../../toolchain/shims/shim-server.ts';
import type { Project } from './project.ts';
import { recordLink } from './record-link.ts';
import { addNote, type UnitRecord } from './records.ts';

/** The files with which autoconf, CMake, Meson and Cargo's `cc` crate test the compiler. */
const PROBE_PATH = /(^|\/)conftest|CMakeScratch|CMakeTmp|CompilerId|meson-private|flag_check|^\/dev\//;
const DEBUG_LEVEL_FLAG = /^-g(\d|gdb\d?|dwarf(-\d)?|line-tables-only|mlt|full)?$/;

/** clang's warnings differ from GCC's, and must not fail a build that succeeds with GCC. */
const WARNING_FLAGS = ['-Wno-error', '-Wno-unknown-warning-option', '-Wno-ignored-optimization-argument'];

/** How to obtain the IR of one source file. */
interface SourcePlan {
  source: CompilerArgument;
  bitcodePath: string;
}

/** Runs a C or C++ compiler command with clang, and records the units and the link that it produces. */
export function recordCompilerCall(project: Project, call: ShimCall): ShimResponse {
  const { command, droppedOptions } = translateGccOptions(parseCompilerCommand(call.args, call.directory));
  let responseFileCount = 0;
  const formatCommand = (words: string[]): string => {
    const driverWords = getDriverWords(project.llvm.tools.clang, call.name);
    if (!call.args.some((word) => word.startsWith('@'))) return join([...driverWords, ...words]);
    const responseFile = `${call.tempPrefix}.${responseFileCount++}.rsp`;
    fs.writeFileSync(responseFile, formatResponseFile(words));
    return join([...driverWords, `@${responseFile}`]);
  };
  const hasLto = selectWords(command, 'lto').some((flag) => flag.startsWith('-flto'));
  // Fat objects stay linkable by the user's compiler and archiver.
  const ltoFlags = hasLto ? ['-ffat-lto-objects', ...(command.mode === 'link' ? ['-fuse-ld=lld'] : [])] : [];
  const words = [...toWords(command), ...ltoFlags];
  if (isProbe(command)) return { script: `exec ${formatCommand(words)}` };
  if (command.mode === 'other') return { script: `exec ${formatCommand([...words, ...WARNING_FLAGS])}` };

  if (selectArguments(command, 'source').length > 0 && isGcc(call.name))
    addNote(project.state, `This project normally uses GCC. It is now built by clang ${project.llvm.version}.`);
  for (const option of droppedOptions) addNote(project.state, `${option} tunes GCC only, and was not passed to clang.`);
  const flags = getOptimizationFlags(project, command);
  const plans = (flags ? selectArguments(command, 'source') : []).map((source, index) => {
    return { source, bitcodePath: `${call.tempPrefix}.${index}.bc` };
  });
  const lineTableFlags = hasDebugInfo(command) ? [] : ['-gline-tables-only'];
  const isEmbedded = plans.length > 0 && !hasLto && canEmbedBitcode(command);
  const embedFlags = isEmbedded ? ['-Xclang', '-fembed-bitcode=bitcode', ...lineTableFlags] : [];
  const frontEndCommands = (isEmbedded ? [] : plans).map((plan) =>
    formatCommand([...getFrontEndWords(command, plan), ...(flags ?? []), ...lineTableFlags]),
  );
  const headerListPath = `${call.tempPrefix}.headers`;
  const failureMessage = `hotbench: this command failed in ${call.directory}: ${formatCommand(toWords(command))}`;
  const script = [
    `export CC_PRINT_HEADERS=1 CC_PRINT_HEADERS_FILE=${quote(headerListPath)}`,
    [formatCommand([...words, ...WARNING_FLAGS, ...embedFlags]), ...frontEndCommands].join(' && '),
    `status=$?; [ $status = 0 ] || printf '%s\\n' ${quote(failureMessage)} >&2; return $status`,
  ].join('\n');

  const onSuccess = async (): Promise<void> => {
    const units = new Map<CompilerArgument, UnitRecord>();
    for (const { source, bitcodePath } of plans) {
      if (isEmbedded)
        await extractBitcode(project, getOutputPath(command, source), bitcodePath, lineTableFlags.length > 0);
      const bitcode = project.cache.put(fs.readFileSync(bitcodePath), 'bc');
      fs.rmSync(bitcodePath);
      units.set(source, {
        source: source.words[0],
        directory: command.directory,
        bitcode,
        flags: flags ?? [],
        hasReusableObject: command.mode === 'compile',
      });
    }
    recordInputPaths(project, command, headerListPath);
    if (command.mode === 'link') return recordLink(project, call.name, command, units);
    for (const source of selectArguments(command, 'source', 'other-source')) {
      project.state.units[computeDigest(fs.readFileSync(getOutputPath(command, source)))] = units.get(source) ?? null;
    }
  };
  return { script, onSuccess };
}

function isProbe(command: CompilerCommand): boolean {
  const files = selectWords(command, 'source', 'other-source', 'output');
  return files.includes('-') || [command.directory, ...files].some((file) => PROBE_PATH.test(file));
}

/** Returns the flags with which to optimize the sources of `command`, or null if they must not be recompiled. */
function getOptimizationFlags(project: Project, command: CompilerCommand): string[] | null {
  if (selectArguments(command, 'source').length === 0) return null;
  const flags = selectWords(command, 'general').filter((flag) => flag !== '-gsplit-dwarf');
  const level = flags.findLast((flag) => flag.startsWith('-O'));
  const profileFlag = selectWords(command, 'profile').find((flag) => !/-use(=|$)/.test(flag));
  const excludingFlag = level === '-O0' ? level : profileFlag;
  if (excludingFlag) addNote(project.state, `Files that are compiled with ${excludingFlag} are not optimized.`);
  else if (!level) addNote(project.state, 'Files that are compiled with no -O flag are optimized at -O2.');
  return excludingFlag ? null : level ? flags : [...flags, '-O2'];
}

function hasDebugInfo(command: CompilerCommand): boolean {
  const flag = selectWords(command, 'general').findLast((word) => DEBUG_LEVEL_FLAG.test(word));
  return flag !== undefined && !flag.endsWith('0');
}

/** Embedding saves a second run of the front end. Sanitizers would instrument the embedded bytes. */
function canEmbedBitcode(command: CompilerCommand): boolean {
  const flags = selectWords(command, 'general');
  return (
    command.mode === 'compile' &&
    selectArguments(command, 'other-source', 'profile', 'side-output').length === 0 &&
    flags.some((flag) => flag.startsWith('-O')) &&
    !flags.some((flag) => /^-f(sanitize|embed-bitcode|no-integrated-as)/.test(flag))
  );
}

function getFrontEndWords(command: CompilerCommand, { source, bitcodePath }: SourcePlan): string[] {
  return [
    ...selectWords(command, 'preprocessor', 'lto'),
    ...['-c', '-emit-llvm', '-Xclang', '-disable-llvm-passes', '-w', '-Qunused-arguments', '-o', bitcodePath],
    // A precompiled header records the -O level, which may differ here.
    ...['-Xclang', '-fno-validate-pch'],
    ...(source.language ? ['-x', source.language] : []),
    ...source.words,
  ];
}

/** Restores `objectPath` to what the original command would have written. */
function extractBitcode(
  project: Project,
  objectPath: string,
  bitcodePath: string,
  hasAddedLineTables: boolean,
): Promise<unknown> {
  const args = [`--dump-section=.llvmbc=${bitcodePath}`, '--remove-section=.llvmbc', objectPath];
  return project.runTool(
    'llvm-objcopy',
    hasAddedLineTables ? ['--strip-debug', ...args] : args,
    `read the IR of ${objectPath}`,
  );
}

function recordInputPaths({ state, directory }: Project, command: CompilerCommand, headerListPath: string): void {
  const toAbsolutePath = (file: string): string => path.resolve(command.directory, file);
  const sources = selectWords(command, 'source', 'other-source').map(toAbsolutePath);
  const headers = fs.existsSync(headerListPath) ? fs.readFileSync(headerListPath, 'utf8').split('\n') : [];
  for (const file of [...sources, ...headers.filter(Boolean).map(toAbsolutePath)]) state.inputPaths[file] = true;
  // The build files for such a source are probably outside the tree too.
  if (sources.some((file) => !file.startsWith(directory + path.sep))) state.areInputsKnown = false;
}
