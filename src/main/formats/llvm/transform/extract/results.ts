import { buildDominatorTree } from '../../../../core/analysis/dominators.ts';
import { makeInstruction, makePhi, makeReturn, withName } from '../../ir/build.ts';
import { makeIntConstant, makePoison } from '../../ir/constants.ts';
import type { TypeTable } from '../../ir/types.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import type { Instruction } from '../../../../core/ir/instruction.ts';
import { BOOL, getIntType, VOID, type Type } from '../../../../core/ir/type.ts';
import type { Value } from '../../../../core/ir/value.ts';
import { deriveName } from '../../../../core/transform/blocks.ts';
import type { Region } from './region.ts';

/**
 * The return value of an extracted function: the exit index (if there are several exits), the outputs, then the merges.
 * Returning them uses registers, whereas output parameters would give the caller a stack frame even on its hot path.
 */
export class RegionResults {
  readonly fields: Type[] = [];
  readonly type: Type;
  readonly #region: Region;
  readonly #firstOutputIndex: number;
  /** The field index of each merge, by exit. Only one exit is taken per call, so exits share fields. */
  readonly #mergeFields: number[][];

  constructor(types: TypeTable, region: Region) {
    const { exits, outputs } = region;
    this.#region = region;
    if (exits.length > 1) this.fields.push(exits.length === 2 ? BOOL : getIntType(exits.length < 2 ** 16 ? 16 : 32));
    this.#firstOutputIndex = this.fields.length;
    for (const { type } of outputs) this.fields.push(type);
    const sharedFields = new Map<string, number>();
    this.#mergeFields = exits.map(({ merges }) => {
      const countsByType = new Map<Type, number>();
      return merges.map(({ phi: { type } }) => {
        countsByType.set(type, (countsByType.get(type) ?? 0) + 1);
        const key = `${countsByType.get(type)} ${type.text}`;
        const field = sharedFields.get(key) ?? this.fields.push(type) - 1;
        sharedFields.set(key, field);
        return field;
      });
    });
    this.type = this.fields.length > 1 ? types.getStructType(this.fields) : (this.fields.at(0) ?? VOID);
  }

  getOutputField(outputIndex: number): number {
    return this.#firstOutputIndex + outputIndex;
  }

  getMergeField(exitIndex: number, mergeIndex: number): number {
    return this.#mergeFields[exitIndex][mergeIndex];
  }

  /** Fills `stubs`, the empty exit blocks of `func`, with code that builds and returns the result. */
  emitReturns(func: Func, stubs: Block[]): void {
    const { exits, outputs } = this.#region;
    const dominatorTree = exits.length > 1 && outputs.length > 0 ? buildDominatorTree(func) : null;
    stubs.forEach((stub, exitIndex) => {
      const fieldValues = new Map<number, Value>();
      if (exits.length > 1)
        fieldValues.set(0, makeIntConstant(this.fields[0], exits.length === 2 ? 1 - exitIndex : exitIndex));
      outputs.forEach((output, i) => {
        // An output that does not dominate `stub` cannot be used after this exit.
        if (dominatorTree?.dominates(output.parent, stub) ?? true) fieldValues.set(this.getOutputField(i), output);
      });
      exits[exitIndex].merges.forEach(({ phi, values }, i) => {
        const mergePhi = withName(deriveName(phi, 'merged'), makePhi(phi.type, [...values]));
        fieldValues.set(this.getMergeField(exitIndex, i), stub.insert(mergePhi));
      });
      let result: Value =
        this.fields.length > 1 ? makePoison(this.type) : (fieldValues.get(0) ?? makePoison(this.type));
      for (const [field, value] of this.fields.length > 1 ? fieldValues : []) {
        result = stub.insert(
          withName('results', makeInstruction('insertvalue', this.type, [result, value], '', [field])),
        );
      }
      stub.insert(makeReturn(this.type === VOID ? undefined : result));
    });
  }

  /** Returns the value of each field, appending an `extractvalue` to the block of `call` where needed. */
  extractFields(call: Instruction): Instruction[] {
    if (this.fields.length === 1) return [call];
    return this.fields.map((type, field) =>
      call.parent.insert(withName('outlined.value', makeInstruction('extractvalue', type, [call], '', [field]))),
    );
  }
}
