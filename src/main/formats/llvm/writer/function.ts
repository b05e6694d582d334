import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Argument } from '../../../core/ir/value.ts';
import { listAttachments } from '../ir/attachments.ts';
import { getFunctionHeader, type Header } from '../ir/details.ts';
import { toSymbol } from '../ir/names.ts';
import { printInstruction, printLocal, joinWords } from './instruction.ts';
import { assignUniqueNames } from './local-names.ts';

const COMMENT_COLUMN = 50;

/** Prints the definition of `func` with the same formatting as LLVM. */
export function printFunction(func: Func): string {
  assignUniqueNames(func);
  const lines = [`${printHeader(toSymbol(func.name), getFunctionHeader(func), func.parameters)} {`];
  for (const block of func.blocks) {
    if (block !== func.entry) lines.push('', printBlockLabel(block));
    else if (!hasImplicitLabel(func)) lines.push(`${printLocal(block).slice(1)}:`);
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const text = printInstruction(instruction);
      lines.push(instruction.role === 'debug' && text[0] === '#' ? `    ${text}` : `  ${text}`);
    }
  }
  for (const directive of getFunctionHeader(func).useListOrders) lines.push(`  ${directive}`);
  lines.push('}');
  return lines.join('\n');
}

export function printHeader(symbol: string, header: Header, values: readonly Argument[]): string {
  const parameters = values.map((value) => joinWords(value.type.text, value.attributes, printLocal(value)));
  if (header.variadic) parameters.push('...');
  return joinWords(
    'define',
    header.linkage,
    header.convention,
    header.returnAttributes,
    header.returnType.text,
    `${symbol}(${parameters.join(', ')})`,
    header.attributes,
    listAttachments(header.attachments)
      .map(({ kind, node }) => `!${kind} ${node}`)
      .join(' '),
  );
}

function hasImplicitLabel({ entry, parameters }: Func): boolean {
  const lastNumber = parameters.findLast((parameter) => parameter.name === '')?.number ?? -1;
  return entry.name === '' && entry.number === lastNumber + 1;
}

function printBlockLabel(block: Block): string {
  let predecessorList = '';
  for (const { from } of block.predecessors)
    predecessorList = predecessorList ? `${printLocal(from)}, ${predecessorList}` : printLocal(from);
  const comment = predecessorList ? `; preds = ${predecessorList}` : '; No predecessors!';
  return `${`${printLocal(block).slice(1)}: `.padEnd(COMMENT_COLUMN)}${comment}`;
}
