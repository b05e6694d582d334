import { assertDefined } from '../../../../core/errors.ts';
import { withDebugLocation, makeJump, makePhi, makeReturn, withName } from '../../ir/build.ts';
import type { Block } from '../../../../core/ir/block.ts';
import { addEdge } from '../../../../core/ir/edge.ts';
import { isSameValue } from '../../../../core/ir/value.ts';
import { deriveName, splitBlock } from '../../../../core/transform/blocks.ts';

/**
 * Splits `header` so that it has only the entry edges, their phis and a jump; it becomes the call site. Returns the
 * new block that has the remaining instructions and the back edges.
 */
export function splitHeader(header: Block, regionBlocks: ReadonlySet<Block>): Block {
  const body = splitBlock(assertDefined(header.firstNonPhi, 'terminator'), header.name);
  body.number = header.number;
  const backEdges = header.predecessors.filter(({ from }) => from === body || regionBlocks.has(from));
  const phis = header.getPhis();
  if (backEdges.length > 0) {
    const { first } = body;
    for (const phi of phis) {
      const loopPhi = body.insert(withName(deriveName(phi, 'loop'), makePhi(phi.type)), first);
      phi.replaceUses(loopPhi);
      loopPhi.addOperand(phi);
    }
    for (const edge of backEdges) {
      const index = edge.predecessorIndex;
      let phiIndex = 0;
      edge.redirect(body, () => phis[phiIndex++].operands[index]);
    }
  }
  for (const phi of header.predecessors.length === 1 ? phis : []) {
    phi.replaceUses(phi.operands[0]);
    phi.erase();
  }
  return body;
}

/** Replaces the returns in `blocks` with jumps to a single new return block, inserted before `before`. */
export function splitReturns(blocks: readonly Block[], before: Block | null): void {
  const returns = blocks.map(({ terminator }) => terminator).filter(({ op }) => op === 'ret');
  if (returns.length === 0) return;
  const target = assertDefined(blocks[0].func, 'function').addBlock('outlined.return', before);
  const values = returns.flatMap(({ operands }) => operands);
  const hasDistinctValues = values.some((value) => !isSameValue(value, values[0]));
  const result = hasDistinctValues
    ? target.insert(withName('outlined.result', makePhi(values[0].type, values)))
    : values.at(0);
  target.insert(withDebugLocation(returns[0], makeReturn(result)));
  target.count = 0;
  for (const instruction of returns) {
    const block = instruction.parent;
    block.insert(withDebugLocation(instruction, makeJump()));
    instruction.erase();
    target.count += addEdge(block, target).count = block.count;
  }
}
