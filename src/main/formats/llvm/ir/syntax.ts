import type { LineRange, ListingSyntax, Reference } from '../../../core/ir/dialect.ts';
import { findIndentedBlocks } from '../../common/block-lines.ts';
import type { LlvmModule } from '../module.ts';
import { printWithInlineWeights } from '../writer/comparable-text.ts';
import { toCanonicalSymbol, toFunctionName } from './names.ts';

export function createLlvmSyntax(module: LlvmModule): ListingSyntax {
  return {
    findBlockLines,
    resolveReference: (_, operand) => resolveReference(module, operand),
    parseResultName: (text) => /^%(?:"[^"]*"|[-\w.$]+)(?= )/.exec(text)?.[0],
    omitAnnotations: (text) => text.replace(/, ![\w.]+ !(\d+|\{.*?\})/g, ''),
    printForDiff: (func) => printWithInlineWeights(module, func),
  };
}

/** The entry block starts at the function header, because it may have no label. A blank line precedes the others. */
function findBlockLines(lines: readonly string[]): LineRange[] {
  const entryHeader = lines[1]?.endsWith(':') ? 1 : 0;
  const [entry, ...others] = findIndentedBlocks(lines, (_, index) => index === entryHeader || lines[index - 1] === '');
  return [{ ...entry, start: 0 }, ...others];
}

function resolveReference({ overlay }: LlvmModule, operand: string): Reference {
  const key = operand[0] === '@' ? toCanonicalSymbol(operand) : operand;
  const text = overlay.get(key) ?? undefined;
  if (operand[0] === '@') return { function: toFunctionName(key), text };
  return operand[0] === '%' ? { block: operand.replace(/^%"?|"$/g, ''), valueName: operand, text } : { text };
}
