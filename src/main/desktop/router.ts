import { z } from 'zod';
import type { Call, Reply } from '../../shared/api/call.ts';
import { CALLS } from '../../shared/api/index.ts';
import type { CallName, DesktopCallName, Input, Output, WorkbenchCallName } from '../../shared/api/index.ts';
import { UsageError } from '../core/errors.ts';
import type { FileAllowlist } from './file-allowlist.ts';
import { runAndCreateReply } from './reply.ts';

export type DesktopHandlers = {
  [Name in DesktopCallName]: (input: Input<Name>) => Output<Name> | Promise<Output<Name>>;
};

export interface Routes {
  allowlist: FileAllowlist;
  desktop: DesktopHandlers;
  workbench(name: WorkbenchCallName, input: unknown, id?: string): Promise<Reply>;
}

/** Validates the untrusted `name` and `input` from the renderer, then dispatches the call to its handler. */
export async function routeCall(
  { allowlist, desktop, workbench }: Routes,
  name: unknown,
  input: unknown,
  id?: unknown,
): Promise<Reply> {
  const validation = await runAndCreateReply(() => validateCall(allowlist, name, input));
  if (!validation.ok) return validation;
  return Object.hasOwn(desktop, name as CallName)
    ? runAndCreateReply(() => desktop[name as DesktopCallName](validation.value as never))
    : workbench(name as WorkbenchCallName, validation.value, typeof id === 'string' ? id : undefined);
}

function validateCall(allowlist: FileAllowlist, name: unknown, input: unknown): unknown {
  if (typeof name !== 'string' || !Object.hasOwn(CALLS, name)) throw new UsageError('Unknown API call name.');
  const call: Call = CALLS[name as CallName];
  const parseResult = call.input.safeParse(input);
  if (!parseResult.success) throw new UsageError(`${name}: ${z.prettifyError(parseResult.error)}`);
  allowlist.assertAllowed('read', call.getReadPaths?.(parseResult.data) ?? []);
  allowlist.assertAllowed('write', call.getWritePaths?.(parseResult.data) ?? []);
  return parseResult.data;
}
