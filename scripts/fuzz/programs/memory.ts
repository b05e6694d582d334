import type { FunctionBuilder } from './function-builder.ts';
import { emitAddress, emitBiasedCondition, emitLoad, emitMaskedValue, pickOperand, emitSelect } from './expressions.ts';

export function emitStore(body: FunctionBuilder): void {
  const { random } = body;
  const value = random.nextBoolean(0.4) ? random.nextInt(0, 3) : pickOperand(body);
  if (random.nextBoolean(0.1))
    body.assignVariable(body.emitValue(`atomicrmw add ptr ${emitAddress(body)}, i32 ${value} seq_cst`));
  else if (random.nextBoolean(0.15)) body.emitInstruction(`store i8 ${random.nextInt(0, 2)}, ptr ${emitAddress(body)}`);
  else body.emitInstruction(`store i32 ${value}, ptr ${emitAddress(body)}`);
}

/** Emits a memory intrinsic, `memcmp` or `strncmp` with a value profile on its size. */
export function emitSizedMemoryOperation(body: FunctionBuilder): void {
  const { random } = body;
  const dominantSize = String(random.pickItem([0, 1, 4, 8, 16]));
  const bytes = random.nextBoolean(0.5)
    ? emitMaskedValue(body, 15)
    : emitSelect(body, emitBiasedCondition(body, true), 'i32', dominantSize, emitMaskedValue(body, 7));
  const size = `i64 ${body.emitValue(`zext nneg i32 ${bytes} to i64`)}`;
  const [to, from] = [random.pickItem(body.pointers), random.pickItem(body.pointers)];
  const profilePlaceholder = body.addSite({ kind: 'sizes' }, bytes);
  const operation = random.pickItem([
    `memcpy.p0.p0.i64(ptr ${to}, ptr @constants`,
    `memmove.p0.p0.i64(ptr ${to}, ptr ${from}`,
    `memset.p0.i64(ptr ${to}, i8 1`,
    null,
  ]);
  if (operation) return body.emitInstruction(`call void @llvm.${operation}, ${size}, i1 false)${profilePlaceholder}`);
  const order = body.emitValue(
    `call i32 @${random.pickItem(['memcmp', 'strncmp'])}(ptr ${to}, ptr ${from}, ${size})${profilePlaceholder}`,
  );
  body.assignVariable(body.emitValue(`zext i1 ${body.emitValue(`icmp slt i32 ${order}, 0`)} to i32`));
}

interface ScanOperands {
  first: string;
  second: string;
  limit: string;
}

function emitScanOperands(body: FunctionBuilder): ScanOperands {
  const { random } = body;
  const first = random.pickItem(body.pointers);
  const second = random.pickItem([first, first, '@constants', ...body.pointers]);
  const limit = random.nextBoolean(0.7) ? '16' : body.emitValue(`add i32 ${emitMaskedValue(body, 15)}, 1`);
  return { first, second, limit };
}

/** Emits a loop that counts the matching leading bytes of two buffers. The limit check precedes or follows the loads. */
export function emitByteCompareLoop(body: FunctionBuilder, { first, second, limit } = emitScanOperands(body)): void {
  const { random } = body;
  // The counter must be the only loop-carried value: another phi would prevent matching the byte-compare idiom.
  const { availableValues, variables } = body.state;
  body.state.variables = ['0'];
  const getCounter = (): string => body.state.variables[0];
  const [header, exitBlock] = [body.createBlock(), body.createBlock()];
  body.emitJump(header);
  body.enterBlock(header, availableValues);
  const emitContinueIf = (test: string): void => {
    const next = body.createBlock();
    body.emitBranch(body.emitValue(test), next, exitBlock);
    body.enterBlock(next);
  };
  const emitLimitCheck = (): void =>
    emitContinueIf(`icmp ${random.pickItem(['ne', 'ult', 'slt'])} i32 ${getCounter()}, ${limit}`);
  const isLimitCheckedFirst = random.nextBoolean(0.5);
  if (isLimitCheckedFirst) emitLimitCheck();
  const index = body.emitValue(`${random.pickItem(['sext', 'zext'])} i32 ${getCounter()} to i64`);
  const emitByteLoad = (base: string): string =>
    body.emitValue(`load i8, ptr ${body.emitValue(`getelementptr inbounds i8, ptr ${base}, i64 ${index}`)}`);
  emitContinueIf(`icmp eq i8 ${emitByteLoad(first)}, ${emitByteLoad(second)}`);
  body.state.variables[0] = body.emitValue(`add nuw nsw i32 ${getCounter()}, 1`);
  if (!isLimitCheckedFirst) emitLimitCheck();
  body.emitJump(header);
  body.enterBlock(exitBlock);
  const count = getCounter();
  body.state.variables = variables;
  body.assignVariable(count);
}

/** Emits a `memcpy` of a small struct with `!tbaa.struct` metadata, as clang does. */
export function emitStructCopy(body: FunctionBuilder): void {
  const { random, moduleBuilder } = body;
  const offsets = random.pickItem([
    [0, 8, 16],
    [0, 4, 8, 12],
    [0, 1, 2, 8, 16],
    [0, 8, 12, 13],
  ]);
  const type = moduleBuilder.addMetadata(
    `!{!"omnipotent char", ${moduleBuilder.addMetadata('!{!"Simple C/C++ TBAA"}')}, i64 0}`,
  );
  const tag = moduleBuilder.addMetadata(`!{${type}, ${type}, i64 0}`);
  const fields = offsets.slice(1).map((end, i) => `i64 ${offsets[i]}, i64 ${end - offsets[i]}, ${tag}`);
  const [to, from] = [random.pickItem(body.pointers), random.pickItem([...body.pointers, '@constants'])];
  const operands = `ptr align 4 ${to}, ptr align 4 ${from}, i64 ${offsets.at(-1)}, i1 false`;
  body.emitInstruction(
    `call void @llvm.memcpy.p0.p0.i64(${operands}), !tbaa.struct ${moduleBuilder.addMetadata(`!{${fields.join(', ')}}`)}`,
  );
  if (random.nextBoolean(0.4)) {
    // A `memmove` of the same size reuses the field layout. At an offset of one byte, source and destination overlap.
    const shifted = offsets.at(-1) === 16 ? from : body.emitValue(`getelementptr i8, ptr ${from}, i64 1`);
    body.emitInstruction(
      `call void @llvm.memmove.p0.p0.i64(ptr ${to}, ptr ${shifted}, i64 ${offsets.at(-1)}, i1 false)`,
    );
  }
  body.assignVariable(
    body.emitValue(`load i32, ptr ${body.emitValue(`getelementptr i32, ptr ${to}, i32 ${emitMaskedValue(body, 3)}`)}`),
  );
}

export function addStackSlot(body: FunctionBuilder, type = '[4 x i32]'): string {
  const slot = body.createName();
  body.allocas.push(`  ${slot} = alloca ${type}, align 16`);
  return slot;
}

/** Runs `emitBody` with an extra alloca: static, with or without lifetime markers, or dynamic. It may escape. */
export function emitStackSlotScope(body: FunctionBuilder, emitBody: () => void): void {
  const { random, moduleBuilder } = body;
  const kind = random.pickItem(['marked', 'marked', 'marked', 'unmarked', 'dynamic']);
  const stack = kind === 'dynamic' && body.emitValue('call ptr @llvm.stacksave.p0()');
  const slot = stack
    ? body.emitValue(`alloca i32, i32 ${body.emitValue(`add i32 ${emitMaskedValue(body, 3)}, 4`)}`)
    : addStackSlot(body);
  const emitLifetimeMarker = (end: string): void => {
    if (kind === 'marked')
      body.emitInstruction(
        `call void @llvm.lifetime.${end}.p0(${moduleBuilder.isNewest ? '' : 'i64 16, '}ptr ${slot})`,
      );
  };
  emitLifetimeMarker('start');
  if (body.debug) body.appendLine(body.debug.formatDebugRecord('declare', `ptr ${slot}`));
  body.emitInstruction(`store <4 x i32> <i32 ${random.nextInt(0, 99)}, i32 5, i32 6, i32 7>, ptr ${slot}, align 4`);
  const escapeGlobal = random.nextBoolean(0.3) && moduleBuilder.addGlobal('global ptr null');
  if (escapeGlobal) body.emitInstruction(`store ptr ${slot}, ptr ${escapeGlobal}`);
  const outerPointerCount = body.pointers.length;
  body.pointers.push(slot, slot);
  emitBody();
  body.assignVariable(
    escapeGlobal
      ? body.emitValue(`load i32, ptr ${body.emitValue(`load volatile ptr, ptr ${escapeGlobal}`)}`)
      : emitLoad(body),
  );
  body.pointers.length = outerPointerCount;
  emitLifetimeMarker('end');
  if (stack) body.emitInstruction(`call void @llvm.stackrestore.p0(ptr ${stack})`);
}
