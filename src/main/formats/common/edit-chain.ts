import { sumChainCounts, groupChains } from '../../core/analysis/chains.ts';
import { UsageError } from '../../core/errors.ts';
import type { Func } from '../../core/ir/function.ts';
import type { Translation } from '../../core/ir/translation.ts';
import type { OptionTable, PassContext } from '../../core/pass/pass.ts';
import type { RemarkCode } from '../../core/pass/remark-codes.ts';

export type ChainEditOptions = { order: string; delete: string };

/** The options of a manual edit, for the `chain` pass of each format that has translations. */
export const CHAIN_EDIT_OPTIONS: OptionTable<ChainEditOptions> = {
  order: { default: '', help: 'Only reorder one chain, given as the comma-separated IDs of all its members' },
  delete: { default: '', help: 'Only delete the member with this ID, and splice its chain' },
};

/** Format-specific chain edits. Each method returns null on success, or the reason why the edit is illegal. */
export interface ChainEditor {
  reorderMembers(chain: Translation[], order: Translation[]): string | null;
  removeMember(chain: Translation[], member: Translation): string | null;
}

/** Returns whether `options` request a manual edit of one chain instead of the automatic transformation. */
export function isManualEdit(options: ChainEditOptions): boolean {
  return options.order !== '' || options.delete !== '';
}

/** Validates the edit in `context.options`, applies it with `editor` and emits a remark. Returns whether it applied. */
export function editChain(func: Func, context: PassContext<ChainEditOptions>, editor: ChainEditor): boolean {
  const { module, options } = context;
  if (options.order !== '' && options.delete !== '') {
    throw new UsageError('chain.order and chain.delete are mutually exclusive. Apply them in separate steps.');
  }
  if (context.getTargetFunctions().length > 1) throw new UsageError('chain.order and chain.delete require --function.');

  context.getAnalyses(func).ensureCounts();
  const ids = (options.order || options.delete).split(',').map((id) => id.trim());
  const chain = groupChains(module.getTranslations(func)).find((members) =>
    members.some((member) => member.localId === ids[0]),
  );
  const membersById = new Map(chain?.map((member) => [member.localId, member]));
  const requestedMembers = [...new Set(ids)].flatMap((id) => membersById.get(id) ?? []);

  let failureReason: string | null;
  if (!chain) failureReason = `${func.name} has no translation ${ids[0]}.`;
  else if (options.delete === '')
    failureReason = validateOrder(chain, requestedMembers, ids) ?? editor.reorderMembers(chain, requestedMembers);
  else
    failureReason =
      ids.length > 1
        ? 'chain.delete accepts only one translation ID.'
        : editor.removeMember(chain, requestedMembers[0]);

  const weight = chain ? sumChainCounts(options.delete === '' ? chain : requestedMembers) : NaN;
  const anchor = requestedMembers.at(0)?.block;
  if (failureReason !== null) {
    context.emitWarning(`The chain is unchanged. ${failureReason}`);
    context.emitRemark(func.name, { kind: 'missed', code: 'illegal-edit', reason: failureReason, weight, anchor });
    return false;
  }
  const [code, reason]: [RemarkCode, string] =
    options.delete === ''
      ? ['reordered', `Reordered the chain to ${ids.join(', ')}.`]
      : ['deleted', `Deleted translation ${ids[0]}.`];
  context.emitRemark(func.name, { kind: 'applied', code, reason, weight, anchor });
  return true;
}

function validateOrder(chain: Translation[], order: Translation[], ids: string[]): string | null {
  if (order.length !== chain.length || ids.length !== chain.length) {
    return `chain.order must list each member of one chain once: ${chain.map((member) => member.localId).join(', ')}.`;
  }
  return order.every((member, i) => member === chain[i]) ? 'The chain is already in that order.' : null;
}
