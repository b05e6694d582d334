import { expect, test } from 'vitest';
import { replaceHeaderAttributes } from '../../../../src/main/formats/llvm/ir/declarations.ts';
import { exportVerifiedIr, openIr } from '../../../support/modules.ts';

test("editing a function's header keeps the counts and attributes of the active profile", () => {
  const importedModule = openIr(`define void @target() unnamed_addr cold !prof !0 {
  ret void
}
declare void @external() unnamed_addr
!0 = !{!"function_entry_count", i64 0}
`);
  const hotFunction = { entryCount: 500, isCold: false, isHot: true, sites: { arms: {}, values: {} } };
  const module = importedModule.withProfile(
    { functions: new Map([['target', hotFunction]]), summary: null, isSampled: false },
    () => false,
  );
  for (const symbol of ['@target', '@external']) {
    const { attributes } = module.symbols.getSignature(symbol)!.header;
    replaceHeaderAttributes(module, symbol, attributes.replace('unnamed_addr', 'local_unnamed_addr'));
  }
  const text = exportVerifiedIr(module);
  expect(text).toContain('@target() local_unnamed_addr inlinehint !prof !{!"function_entry_count", i64 500} {');
  expect(text).toContain('declare void @external() local_unnamed_addr');
});
