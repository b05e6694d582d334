import { useEventListener } from '@vueuse/core';
import { onScopeDispose, shallowReactive } from 'vue';
import { COMMAND_ENTRIES, COMMANDS, type Command, type CommandId } from '../../shared/commands.ts';
import { bridge } from '../api/client.ts';

interface CommandHandler {
  run(): unknown;
  enabled(): boolean;
}

const IS_MAC = navigator.userAgent.includes('Mac');
const TEXT_FIELD_COMMANDS: readonly CommandId[] = ['undo', 'redo', ...(IS_MAC ? (['back', 'forward'] as const) : [])];

const handlers = shallowReactive(new Map<CommandId, CommandHandler>());

/** Registers `run` as the handler of command `id` for the lifetime of the calling component or store. */
export function useCommand(
  id: CommandId,
  run: CommandHandler['run'],
  enabled: CommandHandler['enabled'] = () => true,
): void {
  const handler = { run, enabled };
  handlers.set(id, handler);
  onScopeDispose(() => handlers.get(id) === handler && handlers.delete(id));
}

export function isEnabled(id: CommandId): boolean {
  return handlers.get(id)?.enabled() ?? false;
}

export function runCommand(id: CommandId): void {
  if (isEnabled(id)) handlers.get(id)?.run();
}

export function getShortcut(id: CommandId): string | undefined {
  const { shortcut }: Command = COMMANDS[id];
  return shortcut?.replace('CmdOrCtrl', IS_MAC ? 'Cmd' : 'Ctrl');
}

/** Returns the command's label and shortcut, for a tooltip. */
export function formatCommandTooltip(id: CommandId): string {
  const [{ label }, shortcut] = [COMMANDS[id], getShortcut(id)];
  return shortcut ? `${label} (${shortcut})` : label;
}

export function listenForCommands(): void {
  // Commands are disabled while a modal dialog is open, because they could make its contents stale.
  const isModalOpen = (): boolean => document.querySelector('dialog.modal') !== null;
  onScopeDispose(bridge.on('command', (id) => isModalOpen() || runCommand(id)));
  useEventListener('keydown', (event) => {
    const shortcut = toAccelerator(event);
    const id = COMMAND_ENTRIES.find(([, command]) => command.shortcut === shortcut)?.[0];
    if (!id || isModalOpen() || (event.target instanceof HTMLInputElement && TEXT_FIELD_COMMANDS.includes(id))) return;
    event.preventDefault();
    runCommand(id);
  });
}

function toAccelerator({ metaKey, ctrlKey, altKey, shiftKey, key, code }: KeyboardEvent): string {
  // On macOS, Alt changes `key` to a different character, so use `code`.
  const keyName = IS_MAC && altKey ? code.replace(/^(Key|Digit)/, '') : key;
  const name = keyName.length === 1 ? keyName.toUpperCase() : keyName.replace('Arrow', '');
  const modifiers = [(IS_MAC ? metaKey : ctrlKey) && 'CmdOrCtrl', altKey && 'Alt', shiftKey && 'Shift'];
  return [...modifiers, name].filter(Boolean).join('+');
}
