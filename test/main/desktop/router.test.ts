import { expect, it, vi } from 'vitest';
import { z } from 'zod';
import { FileAllowlist } from '../../../src/main/desktop/file-allowlist.ts';
import { routeCall, type DesktopHandlers } from '../../../src/main/desktop/router.ts';
import type { Call } from '../../../src/shared/api/call.ts';
import { CALLS } from '../../../src/shared/api/index.ts';

function createRoutes() {
  const allowlist = new FileAllowlist();
  allowlist.allow('read', ['in.ll']);
  allowlist.allow('write', ['out.ll']);
  const workbench = vi.fn(async () => ({ ok: true as const, value: undefined }));
  return {
    allowlist,
    workbench,
    desktop: { takePendingFiles: () => allowlist.takePendingFiles() } as DesktopHandlers,
  };
}

it('forwards calls with allowlisted paths and strips unknown fields', async () => {
  const routes = createRoutes();
  await routeCall(routes, 'openFiles', { paths: ['in.ll'], extra: 1 });
  await routeCall(routes, 'exportModule', { step: 1, path: 'out.ll' }, 'call-2');
  expect(routes.workbench.mock.calls).toEqual([
    ['openFiles', { paths: ['in.ll'] }, undefined],
    ['exportModule', { step: 1, path: 'out.ll' }, 'call-2'],
  ]);
});

it.for([
  ['an unknown call', 'toString', {}],
  ['a wrong type', 'moveHead', { step: '1' }],
  ['a page limit above the maximum', 'listFunctions', { step: 1, offset: 0, limit: 1e6 }],
  ['a path that is not allowlisted', 'openFiles', { paths: ['in.ll', 'other.ll'] }],
  ['a write to a path that is allowlisted for reading', 'exportModule', { step: 1, path: 'in.ll' }],
] as const)('rejects %s', async ([, name, input]) => {
  const routes = createRoutes();
  expect(await routeCall(routes, name, input)).toMatchObject({ ok: false, failure: { kind: 'input' } });
  expect(routes.workbench).not.toHaveBeenCalled();
});

/** Builds an input with every field of `schema` set. Each string value is its field path, such as `launch.input`. */
function buildFullInput(schema: z.core.JSONSchema._JSONSchema, fieldPath: string, stringFields: string[]): unknown {
  if (typeof schema === 'boolean') return null;
  if (schema.anyOf) return buildFullInput(schema.anyOf[0], fieldPath, stringFields);
  if (schema.type === 'array')
    return [buildFullInput((schema.items as typeof schema) ?? false, fieldPath, stringFields)];
  if ([schema.type].flat().includes('string') && !schema.enum) return stringFields[stringFields.push(fieldPath) - 1];
  const fields = Object.entries(schema.properties ?? {});
  return Object.fromEntries(
    fields.map(([key, field]) => [key, buildFullInput(field, `${fieldPath}.${key}`, stringFields)]),
  );
}

it('checks every path-like field of every call against the allowlist', () => {
  const uncheckedFields = Object.entries<Call>(CALLS).flatMap(([name, call]) => {
    const stringFields: string[] = [];
    const input = buildFullInput(z.toJSONSchema(call.input, { io: 'input' }), name, stringFields);
    const checkedFields = [call.getReadPaths?.(input), call.getWritePaths?.(input)].flat();
    const pathFieldPattern = /(path|file|folder|directory|input|output|binary|located|workspace|profile)s?$/i;
    return stringFields.filter((fieldPath) => pathFieldPattern.test(fieldPath) && !checkedFields.includes(fieldPath));
  });
  expect(uncheckedFields.sort()).toEqual([
    // These are never opened, only compared with debug info file names and with the displayed commands.
    'getFunctionSource.file',
    'openFiles.approvedCommands.directory',
    // The user types these beside the build's shell commands, which can read any file.
    'runProjectBuild.commands.binary',
    'runProjectBuild.commands.profile',
  ]);
});

it('returns queued files only once', async () => {
  const routes = createRoutes();
  routes.allowlist.enqueue(['a.ll']);
  expect(await routeCall(routes, 'takePendingFiles', {})).toEqual({ ok: true, value: ['a.ll'] });
  expect(await routeCall(routes, 'takePendingFiles', {})).toEqual({ ok: true, value: [] });
});
