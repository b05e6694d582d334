import { assertDefined, InputError } from '../core/errors.ts';
import type { Module } from '../core/ir/module.ts';
import type { Format, InputFile, OpenOptions } from './format.ts';
import { hhvmFormat } from './hhvm/index.ts';
import { ionFormat } from './ion/index.ts';
import { llvmFormat, partialLlvmFormat } from './llvm/index.ts';
import { LLVM_PASS_TABLE } from './llvm/passes/index.ts';
import { ION_PASS_TABLE } from './ion/passes/index.ts';
import { HHVM_PASS_TABLE } from './hhvm/passes/index.ts';
import type { PassTable } from '../core/pass/pass.ts';
import type { FormatName } from '../../shared/pass-description.ts';

/** In detection order. */
export const FORMATS: readonly Format[] = [ionFormat, llvmFormat, partialLlvmFormat, hhvmFormat];

/** The CLI help, the application's forms and the manual's option tables are generated from these tables. */
export const PASS_TABLES: Record<FormatName, PassTable> = {
  llvm: LLVM_PASS_TABLE,
  'llvm-partial': { passes: [], defaultPipeline: [], remarkCodes: {} },
  ion: ION_PASS_TABLE,
  hhvm: HHVM_PASS_TABLE,
};

export const DEFAULT_PIPELINES = Object.fromEntries(
  Object.entries(PASS_TABLES).map(([format, { defaultPipeline }]) => [format, defaultPipeline]),
) as Record<FormatName, readonly string[]>;

/** Most files are identified by a prefix of this size, which avoids scanning the whole file once per format. */
const DETECTION_PREFIX_BYTES = 65536;

export function getFormat(name: FormatName): Format {
  return assertDefined(
    FORMATS.find((format) => format.name === name),
    `format ${name}`,
  );
}

export function detectFormat({ bytes }: Pick<InputFile, 'bytes'>): Format | undefined {
  const prefix = bytes.subarray(0, DETECTION_PREFIX_BYTES);
  return FORMATS.find((format) => format.canRead(prefix)) ?? FORMATS.find((format) => format.canRead(bytes));
}

export function openModule(file: InputFile, options: OpenOptions = {}): Module {
  const format = detectFormat(file);
  if (!format) throw makeUnrecognizedFormatError(file);
  try {
    return format.open(file, options);
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_STRING_TOO_LONG') throw error;
    const cause = 'a line is longer than the limit of 512 MiB';
    throw new InputError({ file: file.name, cause, hint: 'Check the file for corruption, or delete the line.' });
  }
}

function makeUnrecognizedFormatError({ name, bytes }: InputFile): InputError {
  return new InputError({
    file: name,
    line: 1,
    cause: bytes.length === 0 ? 'the file is empty' : 'the file format is not recognized',
    hint: `Supported formats: C, C++ and Rust source; compile_commands.json; LLVM bitcode; ${FORMATS.map((format) => format.title).join('; ')}.`,
  });
}
