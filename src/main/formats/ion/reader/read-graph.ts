import type { Block } from '../../../core/ir/block.ts';
import { Edge } from '../../../core/ir/edge.ts';
import { Func } from '../../../core/ir/function.ts';
import { Instruction } from '../../../core/ir/instruction.ts';
import { Type } from '../../../core/ir/type.ts';
import {
  getInstructionDetail,
  makeInstruction,
  NONE_TYPE,
  type BlockDetail,
  type FuncDetail,
  type ResumeDetail,
} from '../ir/details.ts';
import { ionDialect } from '../ir/dialect.ts';
import { SnapshotError, type BlockJson, type ResumePointJson, type SnapshotJson } from '../ir/schema.ts';

/** Throws `SnapshotError` if `snapshot` references an undefined block or instruction ID. */
export function readGraph(name: string, snapshot: SnapshotJson, hasThisLocal: boolean): Func {
  const func = new Func(name, ionDialect);
  const { blocks } = snapshot.mir;
  const nextValueId = getNextId(blocks.flatMap((block) => block.instructions));
  func.detail = { nextBlockId: getNextId(blocks), nextValueId, hasThisLocal } satisfies FuncDetail;
  new GraphReader(func).read(snapshot);
  return func;
}

function getNextId(nodes: { id: number }[]): number {
  return nodes.reduce((maxId, { id }) => Math.max(maxId, id), 0) + 1;
}

class GraphReader {
  readonly #func: Func;
  readonly #blocks = new Map<number, Block>();
  readonly #values = new Map<number, Instruction>();
  readonly #types = new Map([[NONE_TYPE.text, NONE_TYPE]]);

  constructor(func: Func) {
    this.#func = func;
  }

  read({ mir, lir }: SnapshotJson): void {
    const lirBlocksById = new Map(lir.blocks.map((block) => [block.id, block]));
    for (const json of mir.blocks) {
      const { attributes, loopDepth, id } = json;
      this.#addBlock({ json, attributes: new Set(attributes), loopDepth, lir: lirBlocksById.get(id) ?? null }, json);
    }
    this.#connectBlocks(mir.blocks);
    for (const json of mir.blocks) this.#fillOperands(json);
  }

  #addBlock(detail: BlockDetail, json: BlockJson): void {
    const func = this.#func;
    if (this.#blocks.has(json.id)) throw new SnapshotError(`two blocks have the id ${json.id}`);
    const block = func.addBlock('');
    block.number = json.id;
    block.detail = detail;
    this.#blocks.set(json.id, block);
    for (const instructionJson of json.instructions) {
      if (this.#values.has(instructionJson.id))
        throw new SnapshotError(`two instructions have the id ${instructionJson.id}`);
      const instruction = block.insert(
        makeInstruction(instructionJson.opcode, this.#internType(instructionJson.type), instructionJson),
      );
      instruction.number = instructionJson.id;
      instruction.flags = instructionJson.attributes.join(' ');
      this.#values.set(instructionJson.id, instruction);
    }
    if (!block.last || block.last.op === 'phi') throw new SnapshotError(`block ${json.id} has no terminator`);
    if (detail.attributes.has('osr') && block.previous) func.secondaryEntries.push(block);
  }

  /** Creates the edges, preserving both successor order and predecessor order. Parallel edges are allowed. */
  #connectBlocks(blocks: BlockJson[]): void {
    const unmatchedEdges = new Map<string, Edge[]>();
    for (const { id, successors } of blocks) {
      const from = this.#getBlock(id);
      from.successors = successors.map((to) => new Edge(from, this.#getBlock(to)));
      for (const edge of from.successors) {
        const key = `${id} ${edge.to.number}`;
        if (!unmatchedEdges.get(key)?.push(edge)) unmatchedEdges.set(key, [edge]);
      }
    }
    for (const { id, predecessors } of blocks) {
      this.#getBlock(id).predecessors = predecessors.map((from) => {
        const edge = unmatchedEdges.get(`${from} ${id}`)?.shift();
        if (!edge)
          throw new SnapshotError(`block ${id} lists block ${from} as a predecessor, but is not its successor`);
        return edge;
      });
    }
    for (const [edge] of unmatchedEdges.values()) {
      if (edge) throw new SnapshotError(`block ${edge.to.label} does not list its predecessor ${edge.from.label}`);
    }
  }

  #fillOperands(json: BlockJson): void {
    const block = this.#getBlock(json.id);
    if (json.resumePoint) block.insert(this.#readResumePoint(json.resumePoint, null), block.firstNonPhi);
    for (const { id, inputs, memInputs = [], resumePoint } of json.instructions) {
      const instruction = this.#getValue(id);
      const detail = getInstructionDetail(instruction);
      instruction.setOperands(inputs.map((input) => this.#getValue(input)));
      // Ignore undefined IDs: Ion does not update `memInputs` when it removes a store.
      detail.memoryInputs = memInputs.flatMap((input) => this.#values.get(input) ?? []);
      if (!resumePoint) continue;
      detail.resumePoint = this.#readResumePoint(resumePoint, instruction);
      // Insert before a terminator, which must stay last, and before a bail, since pruning erases what follows it.
      block.insert(detail.resumePoint, instruction.op === 'bail' ? instruction : (instruction.next ?? instruction));
    }
  }

  #readResumePoint({ caller, mode, operands }: ResumePointJson, owner: Instruction | null): Instruction {
    const frameSizes = [0];
    const values: Instruction[] = [];
    for (const operand of operands) {
      if (operand === '|') {
        frameSizes.push(0);
      } else {
        values.push(this.#getValue(operand));
        frameSizes[frameSizes.length - 1]++;
      }
    }
    const resumePoint = new Instruction('resumepoint', NONE_TYPE, values, 'resume');
    resumePoint.detail = {
      mode,
      frameSizes,
      caller: this.#blocks.get(caller ?? -1) ?? null,
      owner,
    } satisfies ResumeDetail;
    return resumePoint;
  }

  #internType(text: string): Type {
    let type = this.#types.get(text);
    if (!type) this.#types.set(text, (type = new Type('other', text)));
    return type;
  }

  #getBlock(id: number): Block {
    const block = this.#blocks.get(id);
    if (!block) throw new SnapshotError(`an edge references undefined block ${id}`);
    return block;
  }

  #getValue(id: number): Instruction {
    const value = this.#values.get(id);
    if (!value) throw new SnapshotError(`an operand references undefined instruction ${id}`);
    return value;
  }
}
