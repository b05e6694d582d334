import type { Block, FunctionBuilder } from './function-builder.ts';
import { emitDirectCall, emitIndirectCall, emitFunctionExit, emitCallOrInvoke, emitObserveCall } from './calls.ts';
import {
  emitBiasedCondition,
  emitCondition,
  emitExpression,
  emitMaskedValue,
  emitSelect,
  pickVariable,
} from './expressions.ts';
import { emitHazard } from './hazards.ts';
import { emitLibraryCall } from './library-calls.ts';
import {
  emitByteCompareLoop,
  emitSizedMemoryOperation,
  emitStore,
  emitStructCopy,
  emitStackSlotScope,
} from './memory.ts';

type Statement = (body: FunctionBuilder) => void;

const MAX_TRIP_COUNT = 6;
const LONG_TRIP_COUNT = 24;

function emitAssignment(body: FunctionBuilder): void {
  body.assignVariable(emitExpression(body));
}

export function emitStatements(body: FunctionBuilder, maxCount = 2): void {
  for (let remainingCount = body.random.nextInt(1, maxCount); remainingCount > 0; remainingCount--) {
    body.signature.cost += body.maxExecutionCount;
    body.random.pickWeighted(body.statementBudget-- > 0 ? ALL_STATEMENTS : SIMPLE_STATEMENTS)(body);
  }
}

/** Fills `block` using `emitBody`, then usually jumps to `join`; otherwise to an outer exit or out of the function. */
function emitArm(body: FunctionBuilder, block: Block, join: Block, emitBody: Statement = emitStatements): void {
  const { random, exits } = body;
  body.enterBlock(block);
  exits.push(join);
  if (random.nextBoolean(0.9)) emitBody(body);
  exits.pop();
  if (join.incomingEdges.length === 0 || random.nextBoolean(0.75)) body.emitJump(join);
  else if (exits.length > 0 && random.nextBoolean(0.5)) body.emitJump(random.pickItem(exits));
  else emitFunctionExit(body);
}

function emitIf(
  body: FunctionBuilder,
  test: string,
  emitBody: Statement = emitStatements,
  expectedOutcome = true,
): void {
  const [thenBlock, join] = [body.createBlock(), body.createBlock()];
  body.emitBranch(test, expectedOutcome ? thenBlock : join, expectedOutcome ? join : thenBlock);
  emitArm(body, thenBlock, join, emitBody);
  body.enterBlock(join);
}

function emitArms(body: FunctionBuilder, blocks: Iterable<Block>, join: Block): void {
  for (const block of blocks) if (block !== join) emitArm(body, block, join);
  body.enterBlock(join);
}

function emitDiamond(body: FunctionBuilder): void {
  const [trueBlock, falseBlock, join] = [body.createBlock(), body.createBlock(), body.createBlock()];
  body.emitBranch(emitCondition(body), trueBlock, falseBlock);
  emitArms(body, [trueBlock, falseBlock], join);
}

function emitColdRegion(body: FunctionBuilder): void {
  emitIf(body, emitBiasedCondition(body, false), () =>
    body.random.generateArray(2, 3, () => [emitStatements(body), emitObserveCall(body)]),
  );
}

function emitGuardChain(body: FunctionBuilder): void {
  const { random } = body;
  random.generateArray(2, 4, () => {
    const expectedOutcome = random.nextBoolean(0.5);
    emitIf(body, emitBiasedCondition(body, !expectedOutcome), random.pickWeighted(SIMPLE_STATEMENTS), expectedOutcome);
    if (random.nextBoolean(0.4))
      random.pickItem([emitStore, emitStore, emitAssignment, emitObserveCall, emitGuardedHazard])(body);
  });
}

/** Emits a branch or select on a value that is only safe to compute under its guard. */
function emitGuardedHazard(body: FunctionBuilder): void {
  const { random } = body;
  const { guard, emitUse } = emitHazard(body);
  const [thenBlock, join] = [body.createBlock(), body.createBlock()];
  body.emitBranch(guard, thenBlock, join);
  body.enterBlock(thenBlock);
  const value = emitUse();
  const test = body.emitValue(
    `icmp ${random.pickItem(['eq', 'ne', 'ugt'])} i32 ${value}, ${random.pickItem([0, 1, 77, 5000])}`,
  );
  if (random.nextBoolean(0.3)) body.assignVariable(emitSelect(body, test, 'i32', value, pickVariable(body)));
  else emitIf(body, test, random.pickWeighted(SIMPLE_STATEMENTS));
  if (random.nextBoolean(0.5)) body.assignVariable(value);
  body.emitJump(join);
  body.enterBlock(join);
}

/** Emits likely branches to one exit, in code that is cold in training. The last condition may be poison if hoisted. */
function emitColdChecks(body: FunctionBuilder): void {
  const { random } = body;
  emitIf(body, body.emitValue(`icmp ugt i32 %flags, ${random.pickItem([15, 15, 255])}`), () => {
    const exit = body.createBlock();
    const emitCheck = (test: string): void => {
      const next = body.createBlock();
      body.emitBranch(test, next, exit, 'likely');
      body.enterBlock(next);
    };
    random.generateArray(1, 2, () => emitCheck(emitCondition(body)));
    const { guard, emitUse } = emitHazard(body);
    emitCheck(guard);
    emitCheck(body.emitValue(`icmp ne i32 ${emitUse()}, 1`));
    emitObserveCall(body);
    body.emitJump(exit);
    body.enterBlock(exit);
  });
}

/** Emits an if-else-if chain of compares on one value. Their ranges may overlap. */
function emitCompareChain(body: FunctionBuilder): void {
  const { random } = body;
  const [comparedValue, join] = [random.nextBoolean(0.6) ? '%x' : emitMaskedValue(body, 7), body.createBlock()];
  random.generateArray(2, 4, () => {
    const [hit, miss] = [body.createBlock(), body.createBlock()];
    const predicate = random.nextBoolean(0.6) ? 'eq' : random.pickItem(['ult', 'ule', 'ugt', 'slt', 'sgt', 'sge']);
    const shiftedValue = random.nextBoolean(0.2)
      ? body.emitValue(`add i32 ${comparedValue}, ${random.nextInt(-4, 1)}`)
      : comparedValue;
    body.emitBranch(body.emitValue(`icmp ${predicate} i32 ${shiftedValue}, ${random.nextInt(0, 5)}`), hit, miss);
    emitArm(body, hit, join, random.pickWeighted(SIMPLE_STATEMENTS));
    body.enterBlock(miss);
    if (random.nextBoolean(0.1)) emitStore(body);
  });
  body.emitJump(join);
  body.enterBlock(join);
}

/** Emits a branch whose outcome is known on some incoming paths: a jump threading candidate. */
function emitCorrelatedBranch(body: FunctionBuilder): void {
  const { random } = body;
  const test = emitCondition(body);
  const assignConstant = (): void => void (body.state.variables[0] = String(random.nextInt(0, 2)));
  if (random.nextBoolean(0.5)) assignConstant();
  emitIf(body, test, () => [random.pickWeighted(SIMPLE_STATEMENTS)(body), assignConstant()], random.nextBoolean(0.5));
  random.generateArray(0, 2, () => random.pickItem([emitAssignment, emitStore, emitObserveCall, emitStatements])(body));
  const secondCompare = `icmp ${random.pickItem(['eq', 'ne', 'ult'])} i32 ${body.state.variables[0]}, ${random.nextInt(0, 2)}`;
  emitIf(
    body,
    random.nextBoolean(0.4) ? test : body.emitValue(secondCompare),
    emitObserveCall,
    random.nextBoolean(0.5),
  );
}

function emitSwitch(body: FunctionBuilder, opcode?: string): void {
  const { random } = body;
  const isCovered = random.nextBoolean(opcode ? 0.6 : 0.25);
  const unmaskedValue = opcode ?? random.pickItem(['%x', pickVariable(body)]);
  const comparedValue =
    isCovered || opcode ? body.emitValue(`and i32 ${unmaskedValue}, ${isCovered ? 3 : 7}`) : unmaskedValue;
  const cases = isCovered
    ? [0, 1, 2, 3]
    : [...new Set(random.generateArray(opcode ? 5 : 2, 7, () => random.nextInt(0, 8)))];
  const join = body.createBlock();
  const choices = [join, ...random.generateArray(2, 3, () => body.createBlock())];
  const targets = cases.map(() => (opcode && random.nextBoolean(0.7) ? body.createBlock() : random.pickItem(choices)));
  const defaultBlock = isCovered ? body.createBlock() : random.pickItem(choices);
  const rows = cases.map((value, i) => `    i32 ${value}, ${body.addEdge(targets[i])}\n`).join('');
  const profilePlaceholder = body.addSite({ kind: 'switch', cases }, comparedValue);
  body.emitInstruction(`switch i32 ${comparedValue}, ${body.addEdge(defaultBlock)} [\n${rows}  ]${profilePlaceholder}`);
  if (isCovered) {
    body.enterBlock(defaultBlock);
    body.emitInstruction('unreachable');
  }
  emitArms(body, new Set(isCovered ? targets : [...targets, defaultBlock]), join);
}

/** Emits a switch with enough targets for a jump table. Some values go to the default destination. */
function emitJumpTableSwitch(body: FunctionBuilder, opcode: string): void {
  const comparedValue = body.emitValue(`and i32 ${opcode}, 15`);
  const cases = Array.from({ length: 16 }, (_, value) => value).filter(() => body.random.nextBoolean(0.7));
  const [join, defaultBlock, ...targets] = Array.from({ length: cases.length + 2 }, () => body.createBlock());
  const rows = cases.map((value, i) => `    i32 ${value}, ${body.addEdge(targets[i])}\n`).join('');
  const profilePlaceholder = body.addSite({ kind: 'switch', cases }, comparedValue);
  body.emitInstruction(`switch i32 ${comparedValue}, ${body.addEdge(defaultBlock)} [\n${rows}  ]${profilePlaceholder}`);
  for (const target of [defaultBlock, ...targets]) {
    body.enterBlock(target);
    body.assignVariable(body.emitValue(`add i32 ${pickVariable(body)}, ${body.random.nextInt(1, 99)}`));
    body.emitJump(join);
  }
  body.enterBlock(join);
}

function emitIndirectBranch(body: FunctionBuilder): void {
  const [first, second, join] = [body.createBlock(), body.createBlock(), body.createBlock()];
  const [trueAddress, falseAddress] = [first, second].map(
    ({ label }) => `blockaddress(@${body.signature.name}, ${label})`,
  );
  body.emitInstruction(
    `indirectbr ptr ${emitSelect(body, emitCondition(body), 'ptr', trueAddress, falseAddress)}, [${body.addEdge(first)}, ${body.addEdge(second)}]`,
  );
  emitArms(body, [first, second], join);
}

/** Emits a counted loop. With two headers, both reachable from outside, it is irreducible. */
function emitLoop(
  body: FunctionBuilder,
  emitBody: (counter: string) => void = () => emitStatements(body, 3),
  maxTripCount = MAX_TRIP_COUNT,
): void {
  const { random } = body;
  if (body.maxExecutionCount > MAX_TRIP_COUNT) return emitAssignment(body);
  const limit = random.nextBoolean(0.6)
    ? random.nextInt(Math.ceil(maxTripCount / 3), maxTripCount)
    : emitMaskedValue(body, maxTripCount);
  const exitBlock = body.createBlock();
  const counter = body.state.variables.push('0') - 1;
  const headers = random.nextBoolean(0.25) ? [body.createBlock(), body.createBlock()] : [body.createBlock()];
  if (headers.length === 1) body.emitJump(headers[0]);
  else body.emitBranch(emitCondition(body), headers[0], headers[1]);
  const { availableValues } = body.state;
  body.maxExecutionCount *= maxTripCount;
  headers.forEach((header, i) => {
    body.enterBlock(header, availableValues);
    const latch = body.createBlock();
    body.exits.push(exitBlock, latch);
    emitBody(body.state.variables[counter]);
    body.exits.length -= 2;
    body.emitJump(latch);
    body.enterBlock(latch);
    const next = (body.state.variables[counter] = body.emitValue(
      `add nuw nsw i32 ${body.state.variables[counter]}, 1`,
    ));
    body.emitBranch(body.emitValue(`icmp ult i32 ${next}, ${limit}`), headers[(i + 1) % headers.length], exitBlock);
  });
  body.maxExecutionCount /= maxTripCount;
  body.enterBlock(exitBlock);
}

function emitInterpreterLoop(body: FunctionBuilder): void {
  if (body.random.nextBoolean(0.25)) return emitLoop(body, (counter) => emitJumpTableSwitch(body, counter));
  emitLoop(body, (counter) => emitSwitch(body, body.emitValue(`add i32 ${counter}, ${pickVariable(body)}`)));
}

/** Emits a division by a loop-invariant divisor, which may be zero or poison outside its guard. */
function emitDivisionLoop(body: FunctionBuilder): void {
  const { random } = body;
  const op = random.pickItem(['udiv', 'urem', 'sdiv', 'srem']);
  const input = pickVariable(body);
  const isSafe = body.emitValue(`icmp ugt i32 ${body.emitValue(`add i32 ${input}, 1`)}, 1`);
  const isGuarded = random.nextBoolean(0.5);
  const divisor = emitSelect(body, isSafe, 'i32', input, random.pickItem(isGuarded ? [input, 'poison'] : ['1', '-7']));
  const emitDivision = (counter: string): void => {
    const dividend = body.emitValue(`${random.pickItem(['add', 'sub', 'mul'])} i32 ${pickVariable(body)}, ${counter}`);
    body.emitInstruction(`call void @observe(i32 ${body.emitValue(`${op} i32 ${dividend}, ${divisor}`)})`);
  };
  emitLoop(
    body,
    (counter) => (isGuarded ? emitIf(body, isSafe, () => emitDivision(counter)) : emitDivision(counter)),
    LONG_TRIP_COUNT,
  );
}

/** The landing pad is a cleanup, a catch-all, or a catch of one of the two thrown types. */
function emitTryBlock(body: FunctionBuilder): void {
  if (!body.moduleBuilder.hasExceptions) return emitAssignment(body);
  const [outerLandingPad, pad, join] = [body.landingPad, body.createBlock(), body.createBlock()];
  body.landingPad = pad;
  body.random.pickItem([emitDirectCall, emitIndirectCall, emitStatements])(body);
  emitCallOrInvoke(body, `void @may_throw(i32 ${pickVariable(body)})`);
  body.landingPad = outerLandingPad;
  body.emitJump(join);
  body.enterBlock(pad);
  const clause = body.random.pickItem(['cleanup', 'catch ptr null', 'catch ptr @_ZTIi']);
  const exceptionValue = `{ ptr, i32 } ${body.emitValue(`landingpad { ptr, i32 }\n          ${clause}`)}`;
  const catchBlock = body.createBlock();
  if (clause === 'catch ptr null') {
    body.emitJump(catchBlock);
  } else {
    if (clause === 'cleanup') body.emitInstruction(`call void @observe(i32 ${emitExpression(body)})`);
    else emitIntegerCatch(body, exceptionValue, catchBlock);
    body.emitInstruction(`resume ${exceptionValue}`);
  }
  if (clause !== 'cleanup') {
    body.enterBlock(catchBlock);
    body.emitValue(`call ptr @__cxa_begin_catch(ptr ${body.emitValue(`extractvalue ${exceptionValue}, 0`)})`);
    body.emitInstruction('call void @__cxa_end_catch()');
    emitStatements(body);
    body.emitJump(join);
  }
  body.enterBlock(join);
}

function emitIntegerCatch(body: FunctionBuilder, exceptionValue: string, catchBlock: Block): void {
  const resumeBlock = body.createBlock();
  const expectedTypeId = body.emitValue('call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi)');
  body.emitBranch(
    body.emitValue(`icmp eq i32 ${body.emitValue(`extractvalue ${exceptionValue}, 1`)}, ${expectedTypeId}`),
    catchBlock,
    resumeBlock,
  );
  body.enterBlock(resumeBlock);
}

/** Emits a pattern that the passes transform only in hot code. */
export function emitHotIdiom(body: FunctionBuilder): void {
  const emitGuardedLoop: Statement = () => emitLoop(body, () => emitGuardChain(body));
  body.random.pickItem([
    emitDivisionLoop,
    emitDivisionLoop,
    emitInterpreterLoop,
    emitInterpreterLoop,
    emitCompareChain,
    emitCompareChain,
    emitGuardedLoop,
    emitColdChecks,
    emitByteCompareLoop,
    () => emitLoop(body, () => emitLibraryCall(body)),
  ])(body);
}

const SIMPLE_STATEMENTS: [number, Statement][] = [
  [8, emitAssignment],
  [4, emitStore],
  [4, emitObserveCall],
  [2, emitDirectCall],
];

const ALL_STATEMENTS: [number, Statement][] = [
  ...SIMPLE_STATEMENTS,
  [3, (body) => emitIf(body, emitCondition(body))],
  [3, emitDiamond],
  [3, emitColdRegion],
  [5, emitGuardChain],
  [5, emitGuardedHazard],
  [2, emitCompareChain],
  [2, emitSwitch],
  [3, emitCorrelatedBranch],
  [3, emitColdChecks],
  [3, emitInterpreterLoop],
  [3, emitDivisionLoop],
  [3, emitStructCopy],
  [2, emitByteCompareLoop],
  [1, (body) => (body.random.nextBoolean(0.3) ? emitIndirectBranch(body) : emitDiamond(body))],
  [5, emitLoop],
  [5, emitTryBlock],
  [3, emitIndirectCall],
  [2, emitSizedMemoryOperation],
  [8, emitLibraryCall],
  [4, (body) => emitStackSlotScope(body, () => emitStatements(body, 3))],
];
