import { createPinia, disposePinia, setActivePinia } from 'pinia';
import { onTestFinished, vi } from 'vitest';
import { nextTick } from 'vue';
import { USE_CASES } from '../../src/main/desktop/use-cases.ts';
import type { Workspace } from '../../src/main/workbench/workspace.ts';
import { CALLS } from '../../src/shared/api/index.ts';

let currentWorkspace: Workspace;
const pendingCalls = new Set<Promise<string>>();

async function runCall(name: keyof typeof USE_CASES, input: unknown) {
  try {
    const value = await USE_CASES[name](currentWorkspace, CALLS[name].input.parse(input) as never, {});
    return JSON.stringify({ ok: true, value });
  } catch (error) {
    return JSON.stringify({ ok: false, failure: { kind: 'input', message: String(error) } });
  }
}

// Replaces the preload bridge, so this file must be imported before any of the renderer's.
vi.stubGlobal('window', {
  hotbench: {
    on: () => () => {},
    call(name: keyof typeof USE_CASES, input: unknown) {
      const reply = runCall(name, input).finally(() => pendingCalls.delete(reply));
      pendingCalls.add(reply);
      return reply;
    },
  },
});

/** Waits until no API call or watcher is pending. */
export async function waitUntilIdle() {
  do {
    await Promise.all(pendingCalls);
    await nextTick();
    await new Promise((resolve) => setImmediate(resolve));
  } while (pendingCalls.size > 0);
}

/** Starts the renderer's stores afresh, with their API calls served by `workspace` in this process. */
export function startRenderer(workspace: Workspace) {
  currentWorkspace = workspace;
  const pinia = setActivePinia(createPinia());
  onTestFinished(() => disposePinia(pinia));
}
