import { describe, expect, it } from 'vitest';
import { restoreExactWeights } from '../../../../../src/main/formats/llvm/annotation/front-end-weights.ts';
import { addPgoFuncNames } from '../../../../../src/main/formats/llvm/annotation/pgo-names.ts';
import { isFromFrontEnd } from '../../../../../src/main/formats/llvm/annotation/producer.ts';
import {
  addUseSampleProfileAttribute,
  resolveMd5Names,
} from '../../../../../src/main/formats/llvm/annotation/sample-loader.ts';
import { unsplitCriticalEdges } from '../../../../../src/main/formats/llvm/annotation/split-edges.ts';
import { isAnnotated, stripProfile } from '../../../../../src/main/formats/llvm/annotation/strip-profile.ts';
import { getSourceFileName, setSourceFileName } from '../../../../../src/main/formats/llvm/ir/source-filename.ts';
import {
  detectRuntimeLanguages,
  parseIr,
  toIrFile,
  transformIr,
} from '../../../../../src/main/services/llvm/ir-files.ts';
import { verifyIr } from '../../../../support/llvm.ts';

const toFile = (text: string) => ({ name: 'test.ll', bytes: Buffer.from(text) });
const parseText = (text: string) => parseIr(toFile(text));

function applyTransform(text: string, transform) {
  const result = transformIr(toFile(text), transform).bytes.toString();
  verifyIr(result);
  return result;
}

const ANNOTATED_IR = `source_filename = "src/a.c"
define internal i32 @"a b"(i1 %c, i1 %d) #0 !prof !0 {
entry:
  br i1 %c, label %then, label %entry.exit_crit_edge, !prof !1
entry.exit_crit_edge:
  br label %exit
then:
  %s = select i1 %d, i32 1, i32 2, !prof !2
  br label %exit
exit:
  %r = phi i32 [ 7, %entry.exit_crit_edge ], [ %s, %then ]
  ret i32 %r
}
attributes #0 = { cold nounwind }
!0 = !{!"function_entry_count", i64 10}
!1 = !{!"branch_weights", i32 10, i32 2}
!2 = !{!"branch_weights", !"expected", i32 2000, i32 1}
`;

describe('transforms', () => {
  it('strips counts and a profile-derived cold attribute, and keeps hints', () => {
    const strippedIr = applyTransform(ANNOTATED_IR, stripProfile);
    expect(strippedIr.match(/!prof !\d+/g)).toEqual(['!prof !2']);
    expect(strippedIr).toMatch(/%d\) #1 \{[^]*attributes #1 = \{ nounwind \}/);
    expect([ANNOTATED_IR, strippedIr].map((text) => isAnnotated(parseText(text)))).toEqual([true, false]);
  });

  it('rejoins a split edge with its weight and phi input, unless the original has it', () => {
    const rejoinedIr = applyTransform(ANNOTATED_IR, unsplitCriticalEdges);
    expect(rejoinedIr).toContain('label %then, label %exit, !prof !1');
    expect(rejoinedIr).toContain('[ 7, %entry ]');
    expect(applyTransform(ANNOTATED_IR, (module) => unsplitCriticalEdges(module, parseText(ANNOTATED_IR)))).toBe(
      ANNOTATED_IR,
    );
  });

  it('subtracts 1 from front-end weights and removes llvm.expect', () => {
    const text = ANNOTATED_IR.replace('  ret i32 %r', '  %e = call i32 @llvm.expect.i32(i32 %r, i32 0)\n  ret i32 %e');
    const restoredIr = applyTransform(`${text}declare i32 @llvm.expect.i32(i32, i32)\n`, restoreExactWeights);
    expect(restoredIr).toContain('!{!"branch_weights", i32 9, i32 1}');
    expect(restoredIr).toContain('ret i32 %r');
  });

  it('edits headers without reprinting bodies', () => {
    const body = '{\n  ret   void ; as written\n}';
    const text = `source_filename = "src/a.c"\ndefine internal void @"a b"(i32 %0) section "s" ${body}\n`;
    expect(applyTransform(text, addPgoFuncNames)).toContain(`!PGOFuncName !0 ${body}\n!0 = !{!"src/a.c;a b"}`);
    expect(applyTransform(text, addUseSampleProfileAttribute)).toContain(`(i32 %0) #0 section "s" ${body}`);
  });

  it.each([ANNOTATED_IR, 'declare void @f()\n'])('sets the source file name', (text) => {
    const renamedIr = applyTransform(text, (module) => setSourceFileName(module, 'é "b".c'));
    expect(getSourceFileName(parseText(renamedIr))).toBe('é "b".c');
  });
});

describe('queries', () => {
  it.each([
    ['!llvm.ident = !{!0}\n!0 = !{!"Debian clang version 19.1.7"}', 19],
    ['!llvm.ident = !{!0}\n!0 = !{!"rustc version 1.95.0"}', 22],
    ['!llvm.ident = !{!0}\n!0 = !{!"Apple clang version 17.0.0"}', undefined],
    ['declare void @f(ptr captures(none))', 21],
    ['@s = constant [10 x i8] c" captures("', undefined],
  ])('detects the LLVM version of %s', (text, major) => {
    expect(toIrFile(toFile(`${text}\n`)).major).toBe(major);
  });

  it('detects runtime languages from declarations only', () => {
    expect(detectRuntimeLanguages([toFile('declare ptr @_Znwm(i64)\n')])).toEqual(['c++']);
    expect(detectRuntimeLanguages([toFile('define void @_Z1fv() {\n  ret void\n}\n')])).toEqual([]);
  });

  it('distinguishes front-end IR from optimized IR', () => {
    const texts = [ANNOTATED_IR, ANNOTATED_IR.replace(') #0', ') local_unnamed_addr #0')];
    expect(texts.map((text) => isFromFrontEnd(parseText(text)))).toEqual([true, false]);
  });

  it('resolves MD5 names of records and call targets', () => {
    const hash = '5296928819052620449';
    expect(resolveMd5Names(parseText('declare void @check_value()\n'), `${hash}:9:1\n 3: 9 ${hash}:9\n`)).toBe(
      'check_value:9:1\n 3: 9 check_value:9\n',
    );
  });
});
