import type { Func } from '../../../core/ir/function.ts';
import { getBlockDetail, getInstructionDetail } from '../ir/details.ts';
import type { SnapshotJson } from '../ir/schema.ts';

/**
 * Labels that are stable across snapshots, so that Ion's renumbering does not appear in diffs. A node is identified
 * by `ptr` and labelled with its first ID. A suffix resolves reuse: `7.1` is the second node that had ID 7.
 */
export class StableLabels {
  readonly #blocks = new LabelTable();
  readonly #values = new LabelTable();

  addSnapshot(snapshot: SnapshotJson): void {
    for (const block of snapshot.mir.blocks) {
      this.#blocks.addNode(block);
      for (const instruction of block.instructions) this.#values.addNode(instruction);
    }
  }

  applyLabels(func: Func): void {
    const getBlockLabel = this.#blocks.createLabelGetter();
    const getValueLabel = this.#values.createLabelGetter();
    for (const block of func.blocks) {
      block.name = getBlockLabel(getBlockDetail(block).json);
      for (const instruction of block.getInstructions()) {
        if (instruction.role === 'executable') instruction.name = getValueLabel(getInstructionDetail(instruction).json);
      }
    }
  }
}

interface NodeIdentity {
  ptr: number;
  id: number;
}

class LabelTable {
  readonly #labelByPtr = new Map<number, string>();
  readonly #nodeCountById = new Map<number, number>();

  addNode({ ptr, id }: NodeIdentity): void {
    if (this.#labelByPtr.has(ptr)) return;
    const nodeCount = this.#nodeCountById.get(id) ?? 0;
    this.#nodeCountById.set(id, nodeCount + 1);
    this.#labelByPtr.set(ptr, nodeCount === 0 ? String(id) : `${id}.${nodeCount}`);
  }

  /** Returns the labelling function for one snapshot. It disambiguates collisions, since `ptr` is a hash. */
  createLabelGetter(): (node: NodeIdentity | null) => string {
    const usedLabels = new Set<string>();
    return (node) => {
      const label = this.#labelByPtr.get(node?.ptr ?? NaN) ?? '';
      if (usedLabels.has(label)) return `${label}.id${node?.id}`;
      usedLabels.add(label);
      return label;
    };
  }
}
