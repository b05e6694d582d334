import { describe, expect, it } from 'vitest';
import { applyPass, makeWorkCalls } from '../../../../../support/modules.ts';

const PROFILE = '!prof !0';

function buildColdBranchIr({ profile = PROFILE, weights = 'i32 0, i32 1000', coldCode = makeWorkCalls(6) } = {}) {
  return `declare void @work(i32)
define i32 @f(i1 %c, i32 %n) ${profile} {
entry:
  br i1 %c, label %rare, label %usual${weights && ', !prof !1'}
rare:
  ${coldCode}
  ret i32 -1
usual:
  ret i32 %n
}
!0 = !{!"function_entry_count", i64 1000}
!1 = !{!"branch_weights", ${weights || 'i32 1'}}`;
}

describe('outline', () => {
  it('treats an unknown count as not cold, but uses llvm.expect weights without a profile', () => {
    const unprofiledResult = applyPass('outline', buildColdBranchIr({ profile: '', weights: '' }));
    expect(unprofiledResult.codes).toEqual([]);
    expect(unprofiledResult.warnings[0]).toContain('no profile');
    expect(
      applyPass('outline', buildColdBranchIr({ profile: '', weights: '!"expected", i32 1, i32 2000' })).codes,
    ).toEqual(['cold-region']);
  });

  it('prefers a measured count to a cold attribute', () => {
    const coldCode = `call void @work(i32 0) cold\n${makeWorkCalls(6)}`;
    expect(applyPass('outline', buildColdBranchIr({ coldCode, profile: '', weights: '' })).codes).toEqual([
      'cold-region',
    ]);
    expect(applyPass('outline', buildColdBranchIr({ coldCode, weights: 'i32 300, i32 700' })).codes).toEqual([]);
  });
});
