import type { FunctionBuilder } from './function-builder.ts';
import { pickVariable } from './expressions.ts';

/** A value that traps or is poison unless `guard` is true. Call `emitUse` only in code dominated by the guard. */
export interface Hazard {
  guard: string;
  emitUse(): string;
}

function emitDivisionHazard(body: FunctionBuilder): Hazard {
  const divisor = pickVariable(body);
  const [op, test] = body.random.pickItem([
    ['udiv', 'ne'],
    ['urem', 'ne'],
    ['sdiv', 'sgt'],
  ]);
  return {
    guard: body.emitValue(`icmp ${test} i32 ${divisor}, 0`),
    emitUse: () => body.emitValue(`${op} i32 %y, ${divisor}`),
  };
}

function emitNegationHazard(body: FunctionBuilder): Hazard {
  return { guard: body.emitValue('icmp ne i32 %x, -2147483648'), emitUse: () => body.emitValue('sdiv i32 %x, -1') };
}

function emitNullPointerHazard(body: FunctionBuilder): Hazard {
  const emitUse = (): string => {
    if (body.random.nextBoolean(0.3)) body.emitInstruction(`store i32 ${pickVariable(body)}, ptr %p`);
    return body.emitValue('load i32, ptr %p, align 4, !noundef !{}');
  };
  return { guard: body.emitValue('icmp ne ptr %p, null'), emitUse };
}

function emitBoundsHazard(body: FunctionBuilder): Hazard {
  const element = body.emitValue(`getelementptr inbounds i32, ptr ${body.random.pickItem(body.pointers)}, i32 %x`);
  return { guard: body.emitValue('icmp ult i32 %x, 4'), emitUse: () => body.emitValue(`load i32, ptr ${element}`) };
}

function emitOverflowHazard(body: FunctionBuilder): Hazard {
  const input = pickVariable(body);
  const op = body.random.pickItem([
    'add nsw i32 $, 2147483600',
    'shl i32 1, $',
    'or disjoint i32 $, 64',
    'mul nuw i32 $, 9',
  ]);
  const result = body.emitValue(op.replace('$', input));
  return { guard: body.emitValue(`icmp ult i32 ${input}, 32`), emitUse: () => result };
}

/** Constant-foldable poison behind an always-false guard. If it is branched on, -O2 deletes the surrounding code. */
function emitUnreachablePoison(body: FunctionBuilder): Hazard {
  const poison = body.emitValue(`shl i32 ${pickVariable(body)}, 40`);
  return { guard: body.emitValue('icmp slt i32 %flags, 0'), emitUse: () => poison };
}

function emitAssumeHazard(body: FunctionBuilder): Hazard {
  const input = pickVariable(body);
  const emitUse = (): string => {
    body.emitInstruction(`call void @llvm.assume(i1 ${body.emitValue(`icmp ult i32 ${input}, 2000`)})`);
    return body.emitValue(`call noundef range(i32 0, 1001) i32 @llvm.smax.i32(i32 ${input}, i32 1)`);
  };
  return { guard: body.emitValue(`icmp ule i32 ${input}, 1000`), emitUse };
}

export function emitHazard(body: FunctionBuilder): Hazard {
  return body.random.pickItem([
    emitDivisionHazard,
    emitDivisionHazard,
    emitNegationHazard,
    emitNullPointerHazard,
    emitNullPointerHazard,
    emitBoundsHazard,
    emitOverflowHazard,
    emitUnreachablePoison,
    emitAssumeHazard,
  ])(body);
}
