import type { Instruction } from '../../../src/main/core/ir/instruction.ts';
import type { Histogram, SiteProbes } from '../../../src/main/core/profile/probes.ts';
import { setSiteProbes } from '../../../src/main/formats/llvm/profile/probes.ts';
import { transformIr } from '../../../src/main/services/llvm/ir-files.ts';
import type { Random } from '../random.ts';
import { emitCondition, emitExpression, emitMaskedValue, pickVariable } from './expressions.ts';
import type { FunctionBuilder } from './function-builder.ts';
import { emitHazard } from './hazards.ts';
import { emitStore } from './memory.ts';

/* Code and random probe results for the passes that use probes. No result, however wrong, may change the output. */

const MAX_INDEX_COUNT = 63;
const RECORDED_VALUES = [0, 1, 1, 2, 2, 3, 4, 7, 8, -1];

export function emitProbedIdioms(body: FunctionBuilder): void {
  const idioms = [emitPredicatedDiamond, emitGatherLoop, emitGatherLoop, emitVariableDivision];
  body.random.generateArray(1, 2, () => body.random.pickItem(idioms)(body));
}

/** Arms with stores, with operations that are valid only under the condition, and with side exits. */
function emitPredicatedDiamond(body: FunctionBuilder): void {
  const { random } = body;
  const hazard = random.nextBoolean(0.6) ? emitHazard(body) : null;
  const [trueBlock, falseBlock, join, exit] = random.generateArray(4, 4, () => body.createBlock());
  body.emitBranch(hazard?.guard ?? emitCondition(body), trueBlock, falseBlock);
  for (const block of [trueBlock, falseBlock]) {
    body.enterBlock(block);
    body.assignVariable(hazard && block === trueBlock ? hazard.emitUse() : emitExpression(body));
    if (random.nextBoolean(0.4)) {
      const next = body.createBlock();
      const [ifTrue, ifFalse] = random.nextBoolean(0.5) ? [exit, next] : [next, exit];
      body.emitBranch(body.emitValue(`icmp ult i32 ${pickVariable(body)}, 3`), ifTrue, ifFalse);
      body.enterBlock(next);
    }
    if (random.nextBoolean(0.5)) emitStore(body);
    body.emitJump(join);
  }
  body.enterBlock(join);
  body.assignVariable(emitExpression(body));
  body.emitJump(exit);
  body.enterBlock(exit);
}

/** Sums `a[b[i]]`, where `b` ends at a guard page. The loop's bound may exceed `b` if it exits or skips the load. */
function emitGatherLoop(body: FunctionBuilder): void {
  const { random } = body;
  const kind = random.pickItem(['counted', 'counted', 'unrotated', 'exiting', 'conditional']);
  const predicate = random.pickItem(['ne', 'ult', 'slt']);
  const length = body.emitValue(`add i32 ${emitMaskedValue(body, MAX_INDEX_COUNT - 1)}, 1`);
  const bytes = body.emitValue(`call ptr @get_guarded_bytes(i32 1, i32 ${length})`);
  // The body executes once even if the counter starts above the bound.
  const start =
    predicate !== 'ne' && kind === 'counted' && random.nextBoolean(0.3) ? body.emitValue(`add i32 ${length}, -1`) : '0';
  const bound = start !== '0' ? body.emitValue(`lshr i32 ${length}, 1`) : kind === 'counted' ? length : '64';
  const exit = body.createBlock();
  const counterIndex = body.state.variables.push(start) - 1;
  const [header, gather, latch] = random.generateArray(3, 3, () => body.createBlock());
  body.emitJump(header);
  body.enterBlock(header, body.state.availableValues);
  const counter = body.state.variables[counterIndex];
  if (kind === 'counted') body.emitJump(gather);
  else
    body.emitBranch(
      body.emitValue(`icmp ult i32 ${counter}, ${length}`),
      gather,
      kind === 'conditional' ? latch : exit,
    );
  body.enterBlock(gather);
  const byte = body.emitValue(
    `load i8, ptr ${body.emitValue(`getelementptr inbounds i8, ptr ${bytes}, i32 ${counter}`)}`,
  );
  const element = body.emitValue(
    `getelementptr inbounds i32, ptr @memory, i32 ${body.emitValue(`zext i8 ${byte} to i32`)}`,
  );
  const scaled = body.emitValue(`mul i32 ${body.emitValue(`load i32, ptr ${element}`)}, %y`);
  body.assignVariable(body.emitValue(`add i32 ${scaled}, ${pickVariable(body)}`));
  body.emitJump(latch);
  body.enterBlock(latch);
  const next = (body.state.variables[counterIndex] = body.emitValue(`add nuw nsw i32 ${counter}, 1`));
  if (kind === 'unrotated') body.emitJump(header);
  else body.emitBranch(body.emitValue(`icmp ${predicate} i32 ${next}, ${bound}`), header, exit);
  body.enterBlock(exit);
  body.signature.cost += MAX_INDEX_COUNT;
}

function emitVariableDivision(body: FunctionBuilder): void {
  const divisor = body.emitValue(`add i32 ${emitMaskedValue(body, 7)}, 1`);
  const op = body.random.pickItem(['udiv', 'urem', 'urem', 'sdiv', 'srem']);
  body.assignVariable(body.emitValue(`${op} i32 ${pickVariable(body)}, ${divisor}`));
}

/** Attaches random probe results to most instructions of `ir` that can have any. */
export function attachRandomProbes(ir: string, random: Random): string {
  const { bytes } = transformIr({ name: 'input.ll', bytes: Buffer.from(ir) }, (module) => {
    for (const { name } of module.listFunctions()) {
      const func = module.load(name);
      for (const instruction of func.blocks.flatMap((block) => block.getInstructions())) {
        if (instruction.role === 'executable' && instruction.op !== 'phi' && random.nextBoolean(0.8))
          setSiteProbes(module.metadata, instruction, generateProbes(instruction, random));
      }
      module.save(func);
    }
  });
  return bytes.toString();
}

function generateProbes({ op, operands }: Instruction, random: Random): SiteProbes {
  const generateHistogram = (values: readonly number[]): Histogram => {
    const [first, second] = random.generateArray(2, 2, () => random.pickItem(values));
    const firstCount = random.pickItem([100, 99, 55]);
    return {
      total: 100,
      values: { [second]: 100 - firstCount, [first]: firstCount },
      bitLengths: [0, 0, 0, 0, 0, 0, 0, 100],
    };
  };
  const counts = { total: 100, misses: random.pickItem([10, 50, 100]) };
  if (op === 'load')
    return {
      histograms: random.nextBoolean(0.4) ? { stride: generateHistogram([96, 4096, 4096]) } : {},
      misses: { cacheMisses: counts },
    };
  if ((op === 'br' || op === 'select') && operands.length > 0)
    return { histograms: { trips: generateHistogram([2, 4]) }, misses: { mispredictions: counts } };
  const variableIndex = operands.findLastIndex(({ kind, type }) => kind !== 'constant' && type.kind === 'int');
  const histogram = generateHistogram(RECORDED_VALUES);
  const histograms = {
    [`operand${variableIndex}`]: histogram,
    ...(/^[su](div|rem)$/.test(op) && { divisor: histogram }),
  };
  return { histograms: variableIndex < 0 ? {} : histograms, misses: {} };
}
