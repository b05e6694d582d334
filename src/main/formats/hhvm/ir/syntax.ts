import { collectCallEdges } from '../../../core/analysis/calls.ts';
import type { CallTarget, ListingSyntax, Reference } from '../../../core/ir/dialect.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import { findIndentedBlocks } from '../../common/block-lines.ts';

export const hhvmSyntax: ListingSyntax = {
  findBlockLines: (lines) => findIndentedBlocks(lines, (line) => /^(Block |t-?\d+ \[)/.test(line)),
  resolveReference,
};

/** HHVM prints a quoted function name, or class and method names. Instance method calls omit the class. */
export function getBytecodeCallTargets({ op, parent }: Instruction, text: string): CallTarget[] {
  if (!/^(FCall|FPush)/.test(op)) return [];
  const names = Array.from(text.matchAll(/"([^"]*)"/g), ([, name]) => name).filter(Boolean);
  const callee = op.includes('ObjMethod') ? `->${names.at(-1)}` : names.slice(-2).join('::');
  return names.length > 0 ? [{ callee, count: parent.count, indirect: false }] : [];
}

/** A listing references a block as `"B7"` or `t7`, and quotes a callee's class and method names separately. */
function resolveReference(func: Func, operand: string): Reference {
  const name = operand.replace(/^"|"$/g, '');
  return {
    block: /^(?:"B|t)(-?\d+)"?$/.exec(operand)?.[1],
    function: collectCallEdges(func).find(({ callee }) => callee.split('::').at(-1) === name)?.callee,
  };
}
