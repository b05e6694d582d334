import type { Func } from '../../../core/ir/function.ts';
import { filterAttachments, getAttachment } from '../ir/attachments.ts';
import { getModuleFlag, setModuleFlag } from '../ir/module-flags.ts';
import type { LlvmModule } from '../module.ts';
import { PROBE_ATTACHMENT } from '../profile/probes.ts';
import { readSummary } from '../profile/summary.ts';
import { getEntryCount, getWeights } from '../profile/weights.ts';
import { internFunctionAttributes } from '../transform/function-attributes.ts';
import { getAttachedOperands, listDefinitions, mayContain, updateHeader, type Definition } from './definitions.ts';

const PROFILE_FLAGS = ['ProfileSummary', 'CSProfileSummary', 'CG Profile'];
const FUNCTION_ATTACHMENTS = ['prof', 'PGOFuncName', 'section_prefix'];
const INSTRUCTION_ATTACHMENTS = ['prof', 'irr_loop', PROBE_ATTACHMENT];

export function isAnnotated(module: LlvmModule): boolean {
  return (
    getModuleFlag(module.metadata, 'ProfileSummary') !== null ||
    module.listFunctions().some(({ entryCount }) => entryCount >= 0)
  );
}

export function isInstrumented(module: LlvmModule): boolean {
  return module.symbols.listSymbols().some((symbol) => /^@"?__profc_/.test(symbol));
}

/**
 * Removes entry counts, branch weights, value profiles, the summary and profile-derived attributes. Counter placement
 * depends on branch weights, so those of a previous profile would attribute counts to the wrong edges.
 */
export function stripProfile(module: LlvmModule): void {
  const hotCount = module.profileThresholds.hot;
  for (const definition of listDefinitions(module)) {
    if (getAttachedOperands(module, definition, 'prof')[0] !== '!"function_entry_count"') continue;
    const { name, header } = definition;
    const entryCount = getEntryCount(module.metadata, header);
    // Weights in a function with entry count 0 are static hints from the compiler.
    if (entryCount !== 0 && mayContain(module, name, ', !prof ', ', !irr_loop ')) {
      const func = module.load(name);
      stripInstructionCounts(module, func);
      module.save(func);
    }
    updateHeader(module, name, {
      attributes: removeProfileAttributes(module, definition, entryCount >= hotCount),
      attachments: filterAttachments(header.attachments, (kind) => !FUNCTION_ATTACHMENTS.includes(kind)),
    });
  }
  for (const flag of PROFILE_FLAGS) setModuleFlag(module.metadata, flag, null);
}

/** Whether any instruction has a `!prof` attachment, which may have replaced a static hint. */
export function hasBranchWeights(module: LlvmModule): boolean {
  return module.listFunctions().some(({ name }) => mayContain(module, name, ', !prof '));
}

/** Whether `a` and `b` have equal profile summaries, which implies the same profile. */
export function hasSameSummary(a: LlvmModule, b: LlvmModule): boolean {
  const [summaryA, summaryB] = [a, b].map(({ metadata }) => readSummary(metadata));
  return summaryA !== null && JSON.stringify(summaryA) === JSON.stringify(summaryB);
}

function stripInstructionCounts({ metadata }: LlvmModule, func: Func): void {
  for (const block of func.blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const { attachments } = instruction;
      if (!INSTRUCTION_ATTACHMENTS.some((kind) => getAttachment(attachments, kind))) continue;
      const isHint = getWeights(metadata, instruction)?.expected ?? false;
      instruction.attachments = filterAttachments(
        attachments,
        (kind) => !INSTRUCTION_ATTACHMENTS.includes(kind) || (isHint && kind === 'prof'),
      );
      if (instruction === block.last && !isHint) for (const edge of block.successors) edge.weight = NaN;
    }
  }
}

function removeProfileAttributes(module: LlvmModule, { header }: Definition, isHot: boolean): string {
  const attributes = new Map(module.attributes.expandGroups(header.attributes));
  // Clang emits `optsize` together with a `cold` attribute from the source.
  const hadCold = !attributes.has('optsize') && attributes.delete('cold');
  const hadInlineHint = isHot && attributes.delete('inlinehint');
  return hadCold || hadInlineHint ? internFunctionAttributes(module, attributes) : header.attributes;
}
