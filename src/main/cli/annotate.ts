import fs from 'node:fs';
import type { Command } from 'commander';
import type { FunctionAnnotation } from '../../shared/assembly.ts';
import { formatAnnotation } from '../core/assembly/format-annotation.ts';
import { InputError } from '../core/errors.ts';
import type { SampleSelection } from '../core/samples/select.ts';
import { writeOutput } from '../platform/files.ts';
import type { FunctionQuery } from '../services/assembly/annotate.ts';
import { escapeControlCharacters, printWarning } from './messages.ts';
import { addTimeProfileCommand, loadSelection, type SampleOptions } from './sample-input.ts';
import { serializeAnnotation } from './serializers/annotation.ts';
import { formatJson } from './serializers/json.ts';
import { runInterruptible } from './subprocess.ts';

interface AnnotateOptions extends SampleOptions {
  function: string;
  json?: boolean;
  output?: string;
}

export function addAnnotateCommand(program: Command): void {
  addTimeProfileCommand(program, 'annotate', "show a function's samples by source line and machine instruction")
    .requiredOption('--function <name>', 'the function to annotate')
    .option('--json', 'print JSON')
    .action(printAnnotation);
}

export async function runAnnotation(
  selection: SampleSelection,
  query: FunctionQuery,
  options: SampleOptions,
): Promise<FunctionAnnotation> {
  const { annotateFunction } = await import('../services/assembly/annotate.ts');
  const { findBinary, readSpecifiedBinary } = await import('../services/samples/binaries.ts');
  const binary = options.binary === undefined ? null : readSpecifiedBinary(options.binary, selection.profile.libraries);
  const annotation = await runInterruptible((context) =>
    annotateFunction(selection, { ...query, locateBinary: (library) => findBinary(library, binary) }, context),
  );
  annotation.warnings.forEach(printWarning);
  return annotation;
}

async function printAnnotation(paths: string[], options: AnnotateOptions): Promise<void> {
  const { isMangledName, resolveProfileFunction } = await import('../services/assembly/profile-names.ts');
  const { createLineReader } = await import('../services/assembly/source-text.ts');
  const { shortenSymbols } = await import('../services/function-names.ts');
  const selection = await loadSelection(paths, options);
  const name = resolveProfileFunction(selection.profile, options.function);
  const annotation = await runAnnotation(selection, { name, isSymbol: isMangledName(name) }, options);
  const hasSamples = annotation.locations.length > 0;
  if (hasSamples && annotation.lines.length === 0 && annotation.symbols.length === 0) {
    throw new InputError({
      cause: `the samples of ${name} have neither source lines nor addresses in an available binary`,
      hint: 'Build with -g, record with perf or with Callgrind and --dump-instr=yes, and pass a moved binary as --binary.',
    });
  }
  if (!hasSamples) printWarning(`no sample was taken in ${name} itself`);
  const buildTime = annotation.symbols.length > 0 ? fs.statSync(annotation.symbols[0].binary).mtimeMs : Infinity;
  const readLine = createLineReader(buildTime, printWarning);
  if (options.json) return writeOutput(options.output, formatJson(serializeAnnotation(annotation, readLine)));
  const lines = formatAnnotation(annotation, { readLine, shortenSymbols });
  writeOutput(options.output, lines.map((line) => `${escapeControlCharacters(line.replaceAll('\t', ' '))}\n`).join(''));
}
