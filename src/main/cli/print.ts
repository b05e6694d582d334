import type { Command } from 'commander';
import { writeOutput } from '../platform/files.ts';
import { addModuleCommand, type InputOptions } from './input.ts';
import { openInput } from './prepare-input.ts';

export function addPrintCommand(program: Command): void {
  addModuleCommand(program, 'print', 'parse, verify and print every function')
    .option('-o, --output <file>', 'the output file (default: standard output)')
    .action(async (file: string, options: InputOptions & { output?: string }) => {
      const { module } = await openInput(file, options);
      writeOutput(options.output, module.write({ reprint: true }));
    });
}
