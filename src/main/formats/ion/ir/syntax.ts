import type { ListingSyntax } from '../../../core/ir/dialect.ts';
import { findIndentedBlocks } from '../../common/block-lines.ts';

export const ionSyntax: ListingSyntax = {
  findBlockLines: (lines) => findIndentedBlocks(lines, (line) => line.startsWith('block ')),
  resolveReference: (_, operand) => ({ block: /^block (.*)/.exec(operand)?.[1], valueName: operand }),
  parseResultName: (text) => /^#[-\w.$]+(?= )/.exec(text)?.[0],
};
