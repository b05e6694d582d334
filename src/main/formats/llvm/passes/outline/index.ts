import type { LlvmModule } from '../../module.ts';
import type { ModulePass } from '../../../../core/pass/pass.ts';
import { outlineSelectedBlocks } from './selected-blocks.ts';
import { outlineColdCode } from './cold-regions.ts';
import { OUTLINE_OPTIONS, type OutlineOptions } from './options.ts';

export const outlinePass: ModulePass<OutlineOptions, LlvmModule> = {
  scope: 'module',
  name: 'outline',
  summary: 'Move cold regions out of hot functions',
  options: OUTLINE_OPTIONS,
  supportsBlockSelection: true,
  run: (context) =>
    context.blockLabels || context.options.blocks ? outlineSelectedBlocks(context) : outlineColdCode(context),
};
