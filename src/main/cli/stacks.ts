import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { buildCallTree, formatCollapsedStacks } from '../core/samples/call-tree.ts';
import { writeOutput } from '../platform/files.ts';
import { printWarning } from './messages.ts';
import { addTimeProfileCommand, loadSelection, type SampleOptions } from './sample-input.ts';

const CHUNK_LENGTH = 1 << 16;

export function addStacksCommand(program: Command): void {
  addTimeProfileCommand(program, 'stacks', 'print a time profile as collapsed stacks')
    .option('--inverted', 'start each stack at its innermost frame')
    .action(async (paths: string[], options: SampleOptions & { inverted?: boolean; output?: string }) => {
      const tree = buildCallTree(await loadSelection(paths, options), { isInverted: options.inverted });
      if (tree.isEstimate) printWarning('the stacks are estimated from the call graph; self costs are exact');
      const chunks = encodeLines(formatCollapsedStacks(tree));
      if (options.output === undefined) await pipeline(chunks, process.stdout, { end: false });
      else writeOutput(options.output, chunks);
    });
}

function* encodeLines(lines: Iterable<string>): Generator<Buffer> {
  let chunk = '';
  for (const line of lines) {
    if ((chunk += line).length < CHUNK_LENGTH) continue;
    yield Buffer.from(chunk);
    chunk = '';
  }
  yield Buffer.from(chunk);
}
