import type { LlvmModule } from '../../module.ts';
import type { ModulePass } from '../../../../core/pass/pass.ts';
import { PartialInliner } from './inliner.ts';
import { PARTIAL_INLINE_OPTIONS, type PartialInlineOptions } from './options.ts';

const passInfo = { scope: 'module', options: PARTIAL_INLINE_OPTIONS, needsProfile: true } as const;

export const partialInlinePass: ModulePass<PartialInlineOptions, LlvmModule> = {
  ...passInfo,
  name: 'partial-inline',
  summary: "Inline a callee's hot entry and early returns, and outline the remainder",
  run: (context) => new PartialInliner(context, { isRecursiveOnly: false }).run(),
  members: [
    {
      ...passInfo,
      name: 'base-case-inline',
      summary: 'Partially inline only recursive callees, which LLVM never inlines',
      run: (context) => new PartialInliner(context, { isRecursiveOnly: true }).run(),
    },
  ],
};
