import { expect, test } from 'vitest';
import { verifyIr } from '../../../../support/llvm.ts';
import { simplifyIr } from '../../../../support/modules.ts';

function getSalvagedRecord(body: string, type: string, settings = {}, expression = '') {
  const ir = simplifyIr(
    `target datalayout = "e-i64:64"
define void @f(i8 %a, i8 %b, i64 %w, ptr %p) !dbg !3 {
  ${body}
    #dbg_value(${type} %r, !4, !DIExpression(${expression}), !5)
  ret void
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "r", scope: !3)
!5 = !DILocation(line: 1, scope: !3)`,
    settings,
  );
  verifyIr(ir);
  expect(ir).not.toContain('%r =');
  return /#dbg_value\((.*), !5\)/.exec(ir)![1];
}

/** Evaluates `record` as a debugger does: on signed 64-bit values, with arbitrary upper bits in narrow inputs. */
function evaluateRecord(record: string, values: Record<string, bigint>) {
  const inputs = [...record.matchAll(/(\w+) %(\w)/g)].map(([, type, name]) =>
    type === 'i8' ? 0x5a00n | BigInt.asUintN(8, values[name]) : values[name],
  );
  const elements = /!DIExpression\((.*)\)/.exec(record)![1].replaceAll('DW_OP_', '').split(', ');
  expect(elements.pop()).toBe('stack_value');
  const stack = record.startsWith('!DIArgList') ? [] : inputs;
  for (let element = elements.shift(); element; element = elements.shift()) {
    if (element === 'LLVM_arg') stack.push(inputs[Number(elements.shift())]);
    else if (element.endsWith('constu') || element === 'plus_uconst') stack.push(BigInt(elements.shift()!));
    if (element === 'LLVM_arg' || element === 'constu') continue;
    const [x, y] = stack.splice(-2).map((value) => BigInt.asIntN(64, value));
    const operations: Record<string, () => bigint | boolean> = {
      plus: () => x + y,
      plus_uconst: () => x + y,
      minus: () => x - y,
      mul: () => x * y,
      div: () => x / y,
      and: () => x & y,
      xor: () => x ^ y,
      shl: () => x << y,
      shr: () => BigInt.asUintN(64, x) >> y,
      shra: () => x >> y,
      lt: () => x < y,
      eq: () => x === y,
    };
    stack.push(BigInt(operations[element]()));
  }
  return stack[0];
}

test.each([
  ['a signed compare of narrow integers', '%r = icmp slt i8 %a, %b', 1, 1n],
  ['an unsigned compare of narrow integers', '%r = icmp ult i8 %a, %b', 1, 0n],
  ['an unsigned compare at full width', '%r = icmp ult i64 %w, 5', 1, 0n],
  ['equality with a negative constant', '%r = icmp eq i8 %a, -6', 1, 1n],
  ['a logical shift', '%r = lshr i8 %a, %b', 8, 62n],
  ['a signed division', '%r = sdiv i8 %a, %b', 8, 253n],
  ['a chain of erased instructions', '%s = sub i8 %b, %a\n%t = mul i8 %s, %a\n%r = sext i8 %t to i16', 16, 65488n],
  ['an address', '%q = getelementptr {i8, i64}, ptr %p, i8 %a, i32 1\n%r = ptrtoint ptr %q to i64', 64, 912n],
])('%s evaluates to the expected value', (_, body, bits, value) => {
  expect(
    BigInt.asUintN(bits, evaluateRecord(getSalvagedRecord(body, `i${bits}`), { a: -6n, b: 2n, w: -1n, p: 1000n })),
  ).toBe(value);
});

test('DW_OP_LLVM_fragment remains the last operation', () => {
  expect(getSalvagedRecord('%r = add i8 %a, 1', 'i8', {}, 'DW_OP_LLVM_fragment, 8, 8')).toMatch(
    /stack_value, DW_OP_LLVM_fragment/,
  );
});

test('an address expression does not become a stack value', () => {
  const record = getSalvagedRecord('%r = getelementptr i8, ptr %p, i64 4', 'ptr', {}, 'DW_OP_deref');
  expect(record).toContain('(DW_OP_plus_uconst, 4, DW_OP_deref)');
});

test.each(['%r = load i64, ptr %p', '%r = udiv i64 %w, 3'])(
  '%s has no exact expression, and becomes poison',
  (body) => {
    expect(getSalvagedRecord(body, 'i64')).toBe('i64 poison, !4, !DIExpression()');
  },
);

test('salvage can be disabled', () => {
  expect(getSalvagedRecord('%r = add i8 %a, 1', 'i8', { 'simplify.salvage': false })).toContain('i8 poison');
});
