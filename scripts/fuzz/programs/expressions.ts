import type { FunctionBuilder } from './function-builder.ts';

const CONSTANTS = [0, 1, 2, 3, 7, 16, 31, 255, 1000, -1, -2, 2147483647, -2147483648];
const PREDICATES = ['eq', 'ne', 'ult', 'ule', 'ugt', 'uge', 'slt', 'sle', 'sgt', 'sge'];

export function pickVariable(body: FunctionBuilder): string {
  const { random, state } = body;
  const availableValues = body.getAvailableValues('i32');
  return random.pickItem(
    random.pickItem([['%x', '%y'], state.variables, availableValues.length > 0 ? availableValues.slice(-4) : ['%x']]),
  );
}

export function pickOperand(body: FunctionBuilder): string {
  return body.random.nextBoolean(0.3) ? String(body.random.pickItem(CONSTANTS)) : pickVariable(body);
}

export function emitMaskedValue(body: FunctionBuilder, mask: number): string {
  return body.emitValue(`and i32 ${pickVariable(body)}, ${mask}`);
}

export function emitAddress(body: FunctionBuilder): string {
  const { random } = body;
  const base = random.pickItem(body.pointers);
  if (random.nextBoolean(0.6)) return base;
  return body.emitValue(
    `getelementptr inbounds i32, ptr ${base}, i32 ${random.nextBoolean(0.5) ? emitMaskedValue(body, 3) : 1}`,
  );
}

export function emitLoad(body: FunctionBuilder): string {
  const { random } = body;
  if (random.nextBoolean(0.85))
    return body.emitValue(`load ${random.nextBoolean(0.05) ? 'volatile ' : ''}i32, ptr ${emitAddress(body)}`);
  const byte = body.emitValue(`getelementptr i8, ptr ${emitAddress(body)}, i64 ${random.nextInt(0, 3)}`);
  return body.emitValue(`sext i8 ${body.emitValue(`load i8, ptr ${byte}`)} to i32`);
}

export function emitSelect(
  body: FunctionBuilder,
  test: string,
  type: string,
  trueValue: string,
  falseValue: string,
): string {
  return body.emitValue(
    `select i1 ${test}, ${type} ${trueValue}, ${type} ${falseValue}${body.addConditionalSite(test)}`,
  );
}

function emitArithmetic(body: FunctionBuilder): string {
  const op = body.random.pickItem(['add', 'add', 'sub', 'mul', 'xor', 'xor', 'and', 'or']);
  return body.emitValue(`${op} i32 ${pickOperand(body)}, ${pickOperand(body)}`);
}

/** The operand is masked to 8 bits, so `nuw` and `nsw` never produce poison. */
function emitFlaggedArithmetic(body: FunctionBuilder): string {
  const ops = ['add nuw nsw', 'sub nsw', 'mul nuw', 'shl nuw nsw', 'lshr', 'ashr', 'udiv', 'srem'];
  return body.emitValue(`${body.random.pickItem(ops)} i32 ${emitMaskedValue(body, 255)}, ${body.random.nextInt(1, 9)}`);
}

function emitCastRoundTrip(body: FunctionBuilder): string {
  const [castOpcode, type, op, inverseCastOpcode] = body.random.pickItem([
    ['sext', 'i64', 'mul nsw i64 $, 77777', 'trunc'],
    ['zext', 'i64', 'lshr i64 $, 3', 'trunc nuw'],
    ['trunc', 'i8', 'add i8 $, 100', 'sext'],
    ['trunc', 'i1', 'xor i1 $, true', 'zext'],
    ['sitofp', 'double', 'fmul double $, 5.000000e-01', 'fptosi'],
    ['bitcast', '<2 x i16>', 'add <2 x i16> $, <i16 1, i16 -1>', 'bitcast'],
  ]);
  const inner = body.emitValue(op.replace('$', body.emitValue(`${castOpcode} i32 ${pickOperand(body)} to ${type}`)));
  return body.emitValue(`${inverseCastOpcode} ${type} ${inner} to i32`);
}

/** The operands are signed multiples of 0.5. The divisor derives from an odd integer, so it is never zero. */
function emitFloatRemainder(body: FunctionBuilder): string {
  const { random } = body;
  const [left, right] = [pickOperand(body), body.emitValue(`or i32 ${pickOperand(body)}, 1`)].map((number) =>
    body.emitValue(
      `fmul double ${body.emitValue(`sitofp i32 ${number} to double`)}, ${random.pickItem(['1.0', '1.0', '0.5'])}`,
    ),
  );
  const forms = [`frem double ${left}, ${right}`, `call double @fmod(double ${left}, double ${right})`];
  const bits = body.emitValue(`bitcast double ${body.emitValue(random.pickItem(forms))} to i64`);
  return body.emitValue(`trunc i64 ${body.emitValue(`lshr i64 ${bits}, 32`)} to i32`);
}

function emitIntrinsic(body: FunctionBuilder): string {
  const operands = `(i32 ${pickOperand(body)}, i32 ${pickOperand(body)})`;
  if (body.random.nextBoolean(0.5))
    return body.emitValue(`call i32 @llvm.${body.random.pickItem(['umin', 'smax'])}.i32${operands}`);
  const pair = body.emitValue(`call { i32, i1 } @llvm.sadd.with.overflow.i32${operands}`);
  body.addAvailableValue('i1', body.emitValue(`extractvalue { i32, i1 } ${pair}, 1`));
  return body.emitValue(`extractvalue { i32, i1 } ${pair}, 0`);
}

function emitRandomSelect(body: FunctionBuilder): string {
  return emitSelect(body, emitCondition(body), 'i32', pickOperand(body), pickOperand(body));
}

export function emitExpression(body: FunctionBuilder): string {
  return body.random.pickWeighted([
    [6, emitArithmetic],
    [2, emitFlaggedArithmetic],
    [3, emitLoad],
    [3, emitRandomSelect],
    [1, emitCastRoundTrip],
    [1, emitIntrinsic],
    [0.3, emitFloatRemainder],
  ])(body);
}

/** Returns a predicate that is rarely true in the training workload, its inverse, and their operands. */
function emitRareComparison(
  body: FunctionBuilder,
): [rarePredicate: string, inversePredicate: string, operands: string] {
  const { random } = body;
  const emitFlagOperands = (): string => `${body.emitValue(`and i32 %flags, ${1 << random.nextInt(0, 7)}`)}, 0`;
  return random.pickWeighted<() => [string, string, string]>([
    [5, () => ['ne', 'eq', emitFlagOperands()]],
    [2, () => ['ugt', 'ule', `${random.pickItem(['%x', '%y'])}, ${random.pickItem([14, 254, 1000, 65535])}`]],
    [1, () => ['slt', 'sge', `${pickVariable(body)}, 0`]],
    [2, () => ['eq', 'ne', `${pickVariable(body)}, ${random.pickItem(CONSTANTS)}`]],
    [3, () => ['eq', 'ne', `${emitLoad(body)}, ${random.nextInt(0, 3)}`]],
  ])();
}

export function emitBiasedCondition(body: FunctionBuilder, isLikely: boolean): string {
  const [rarePredicate, inversePredicate, operands] = emitRareComparison(body);
  return body.addAvailableValue(
    'i1',
    body.emitValue(`icmp ${isLikely ? inversePredicate : rarePredicate} i32 ${operands}`),
  );
}

export function emitCondition(body: FunctionBuilder): string {
  const { random } = body;
  const availableValues = body.getAvailableValues('i1');
  if (availableValues.length > 0 && random.nextBoolean(0.15)) return random.pickItem(availableValues);
  if (random.nextBoolean(0.55)) return emitBiasedCondition(body, random.nextBoolean(0.5));
  const test = body.emitValue(`icmp ${random.pickItem(PREDICATES)} i32 ${pickOperand(body)}, ${pickOperand(body)}`);
  if (random.nextBoolean(0.7)) return body.addAvailableValue('i1', test);
  const secondCondition = emitCondition(body);
  const forms = [
    `select i1 ${test}, i1 ${secondCondition}, i1 false`,
    `select i1 ${test}, i1 true, i1 ${secondCondition}`,
  ];
  return body.emitValue(
    random.pickItem([...forms, ...['and', 'or', 'xor'].map((op) => `${op} i1 ${test}, ${secondCondition}`)]),
  );
}
