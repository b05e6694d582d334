import type { Reply } from '../../shared/api/call.ts';
import { InputError, UsageError } from '../core/errors.ts';

export const CANCELLED: Reply = { ok: false, failure: { kind: 'cancelled', message: 'Cancelled.' } };

/** A `cause` is lowercase because it follows a file name. Only these words are capitalized, never an identifier. */
const CAPITALIZABLE_PREFIX = /^(?:an?|another|its?|no|the|there|these|this) /;
/** Matches the option in "the link flags (--link)". The UI has a form field instead. */
const COMMAND_LINE_OPTION = / \(--[a-z-]+\)/;

function formatForUi(message: string): string {
  return message
    .replace(CAPITALIZABLE_PREFIX, (word) => word[0].toUpperCase() + word.slice(1))
    .replace(COMMAND_LINE_OPTION, '');
}

/** Any error after `signal` is aborted is reported as a cancellation. */
export async function runAndCreateReply(action: () => unknown, signal?: AbortSignal): Promise<Reply> {
  try {
    return { ok: true, value: await action() };
  } catch (error) {
    if (signal?.aborted) return CANCELLED;
    if (error instanceof InputError || error instanceof UsageError) {
      return { ok: false, failure: { kind: 'input', message: formatForUi(error.message) } };
    }
    console.error(error);
    const message = `Internal error in Hotbench. Saved steps are not affected. ${String(error)}`;
    return { ok: false, failure: { kind: 'bug', message } };
  }
}
