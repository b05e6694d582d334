import { describe, expect, it } from 'vitest';
import { InputError } from '../../../../src/main/core/errors.ts';
import { verifyIr } from '../../../support/llvm.ts';
import { exportBytes, openIr, optimizeIr } from '../../../support/modules.ts';

const MODULE = `; ModuleID = 'a.c'
source_filename = "a.c"

define i32 @first(i32 %0) #0 !prof !0 {
  %2 = icmp eq i32 %0, 0
  br i1 %2, label %3, label %5, !prof !1

3:                                                ; preds = %1
  %4 = call i32 @"s\\C3\\A9cond"(i32 %0)
  br label %5

5:                                                ; preds = %3, %1
  %6 = phi i32 [ %4, %3 ], [ 0, %1 ]
  ret i32 %6
}

define i32 @"s\\C3\\A9cond"(i32 %x) #0 {
entry:
  ret i32 %x
}

attributes #0 = { nounwind }

!0 = !{!"function_entry_count", i64 10}
!1 = !{!"branch_weights", i32 -1, i32 1}
`;

function captureDiagnostic(action: () => unknown) {
  try {
    action();
  } catch (error) {
    if (error instanceof InputError) return error.diagnostic;
    throw error;
  }
  throw new Error('Expected an InputError, but nothing was thrown');
}

describe('opening', () => {
  it('lists functions without parsing them', () => {
    expect(openIr(MODULE).listFunctions()).toEqual([
      { name: 'first', entryCount: 10, blockCount: 3 },
      { name: 'sécond', entryCount: NaN, blockCount: 1 },
    ]);
  });

  it('reads weights as unsigned', () => {
    const [taken, notTaken] = openIr(MODULE).load('first').entry.successors;
    expect([taken.weight, notTaken.weight]).toEqual([2 ** 32 - 1, 1]);
  });

  it.each([
    ['CRLF', MODULE.replaceAll('\n', '\r\n')],
    ['a byte order mark', `\ufeff${MODULE}`],
    ['log text around it', `$ clang -S a.c\nwarning: it's "odd {\n${MODULE}1 warning generated.\n`],
  ])('normalizes input with %s', (_, text) => {
    expect(exportBytes(openIr(text)).toString()).toBe(MODULE);
  });

  it('rejects a module truncated at any offset after the start of its first function', () => {
    for (let end = MODULE.indexOf('define') + 1; end < MODULE.length - 1; end++) {
      expect(captureDiagnostic(() => openIr(MODULE.slice(0, end))).line, `truncated at ${end}`).toBeGreaterThan(0);
    }
  });

  it('reports the line of non-IR text, and rejects concatenated modules', () => {
    expect(captureDiagnostic(() => openIr(MODULE.replace('attributes', 'oops\nattributes')))).toMatchObject({
      line: 22,
    });
    expect(captureDiagnostic(() => openIr(MODULE + MODULE)).cause).toBe('source_filename is defined twice');
  });
});

describe('an invalid function', () => {
  it.each([
    ['icmp eq i32 %0', 'frobnicate i32 %0', 5, 'expected a known instruction'],
    ['ret i32 %6', 'ret i32 %7', 14, '%7 is not defined'],
    ['ret i32 %6', 'ret i64 %6', 14, '%6 has the type i32 but is used as i64'],
    ['br label %5', 'br label %9', 10, 'the label %9 is not defined'],
    ['ret i32 %6', 'ret i32 %4', 4, 'does not dominate'],
  ])('fails to print when %s becomes %s', (from, to, line, cause) => {
    const diagnostic = captureDiagnostic(() => exportBytes(openIr(MODULE.replace(from, to)), { reprint: true }));
    expect(diagnostic).toMatchObject({ file: 'test.ll', line, cause: expect.stringContaining(cause) });
  });

  it('is passed through by a pass, with a remark', () => {
    const input = MODULE.replace('icmp eq', 'frobnicate');
    const { text, remarks } = optimizeIr(input, { passes: ['chr'] });
    expect(text).toBe(input);
    expect(remarks).toMatchObject([{ function: 'first', code: 'unreadable' }]);
  });
});

describe('saving', () => {
  it('preserves value numbers and renames only moved values', () => {
    const module = openIr(MODULE).fork();
    const func = module.load('first');
    func.entry.insert(func.blocks[1].first!, func.entry.first);
    module.save(func);
    const text = exportBytes(module).toString();
    verifyIr(text);
    expect(text).toContain('%moved.4 = call');
    expect(text).toContain('%6 = phi i32 [ %moved.4, %3 ], [ 0, %1 ]');
  });

  it('produces identical bytes when its changes are replayed on the original', () => {
    const original = openIr(MODULE);
    const module = original.fork();
    const func = module.load('first');
    func.entry.successors[0].weight = 7;
    module.save(func);
    expect(module.getChanges().map(({ key }) => key)).toEqual(['!2', '@first']);
    expect(exportBytes(original.fork(module.getChanges()))).toEqual(exportBytes(module));
    expect(exportBytes(original).toString()).toBe(MODULE);
  });

  it('distinguishes lines that differ only in a type with the same name as a value', () => {
    const text = `%a = type { i8 }\n%b = type { i64 }
define void @f(ptr %p) {
  %a = getelementptr %a, ptr %p, i64 1
  %b = getelementptr %b, ptr %p, i64 1
  ret void
}
`;
    expect(exportBytes(openIr(text), { reprint: true }).toString()).toBe(text);
  });
});
