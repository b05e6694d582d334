import type { Block } from '../../../../core/ir/block.ts';
import type { Edge } from '../../../../core/ir/edge.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';

const MAX_ARM_BLOCKS = 6;

/** A path from a branch to the join, through blocks that have no other predecessor. */
export interface Arm {
  /** The branch's own edge first, and the edge to the join last. */
  edges: Edge[];
  blocks: Block[];
  /** The edges that leave the path from one of `blocks`. */
  sideExits: Edge[];
}

/** A triangle or diamond, whose arms may have side exits. */
export interface ConditionalRegion {
  branch: Instruction;
  /** For true, then for false. */
  arms: [Arm, Arm];
  join: Block;
}

/** Returns every region of the conditional `branch`. Each arm may continue along either edge of a branch in it. */
export function findRegions(branch: Instruction): ConditionalRegion[] {
  const [trueArms, falseArms] = branch.parent.successors.map(listArms);
  return trueArms.flatMap((trueArm) =>
    falseArms
      .filter(
        (falseArm) => getJoin(falseArm) === getJoin(trueArm) && trueArm.blocks.length + falseArm.blocks.length > 0,
      )
      .map((falseArm): ConditionalRegion => ({ branch, arms: [trueArm, falseArm], join: getJoin(trueArm) })),
  );
}

export function getJoinEdge({ edges }: Arm): Edge {
  return edges[edges.length - 1];
}

function getJoin(arm: Arm): Block {
  return getJoinEdge(arm).to;
}

function listArms(first: Edge): Arm[] {
  const paths: Arm[] = [{ edges: [first], blocks: [], sideExits: [] }];
  for (const path of paths) {
    const block = getJoin(path);
    if (path.blocks.length === MAX_ARM_BLOCKS || !canJoinArm(block) || block === first.from) continue;
    for (const edge of block.successors) {
      const sideExits = [...path.sideExits, ...block.successors.filter((other) => other !== edge)];
      paths.push({ edges: [...path.edges, edge], blocks: [...path.blocks, block], sideExits });
    }
  }
  return paths.filter((path) => getJoin(path).predecessors.length > 1);
}

function canJoinArm({ predecessors, successors, terminator, addressTaken }: Block): boolean {
  return (
    predecessors.length === 1 &&
    terminator.op === 'br' &&
    !addressTaken &&
    successors.every(({ kind }) => kind === 'flow') &&
    successors[0].to !== successors.at(1)?.to
  );
}
