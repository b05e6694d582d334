import type { BrowserWindow, IpcMainInvokeEvent } from 'electron';
import { z } from 'zod';
import { CHANNELS } from '../../shared/api/channels.ts';
import type { Events } from '../../shared/api/index.ts';
import { PAGE_URL } from './protocol.ts';
import { routeCall, type Routes } from './router.ts';

/** Registers the only IPC handlers that the renderer can invoke. */
export function registerIpcHandlers({ webContents }: BrowserWindow, routes: Routes): void {
  const registerHandler = (channel: string, handler: (...args: unknown[]) => unknown): void =>
    webContents.ipc.handle(channel, ({ senderFrame }: IpcMainInvokeEvent, ...args) => {
      if (senderFrame !== webContents.mainFrame || senderFrame.url !== PAGE_URL) throw new Error('Unknown IPC sender');
      return handler(...args);
    });
  registerHandler(CHANNELS.call, async (name, input, id) => JSON.stringify(await routeCall(routes, name, input, id)));
  // Only the preload script can send on this channel, and it reads `paths` from File objects.
  registerHandler(CHANNELS.drop, (paths) => routes.allowlist.allow('read', z.array(z.string()).parse(paths)));
}

export function sendEvent<Name extends keyof Events>(window: BrowserWindow, name: Name, payload: Events[Name]): void {
  if (!window.isDestroyed()) window.webContents.send(CHANNELS.event + name, payload);
}
