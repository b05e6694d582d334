import { app, Menu, type MenuItemConstructorOptions as Item } from 'electron';
import { COMMAND_ENTRIES, type Command, type CommandId } from '../../shared/commands.ts';
import type { Preferences } from './preferences.ts';

const SEPARATOR: Item = { type: 'separator' };

export interface MenuActions {
  run(command: CommandId): void;
  open(paths: string[]): void;
}

/** Must be called again whenever `recentFiles` changes. */
export function installMenu(actions: MenuActions, preferences: Preferences): void {
  const isMac = process.platform === 'darwin';
  const createRoleItems = (...names: Item['role'][]): Item[] => [SEPARATOR, ...names.map((role) => ({ role }))];
  const createMenu = (label: Command['menu'], standardItems: Item[]): Item => ({
    label,
    submenu: createCommandItems(label, actions.run)
      .flatMap((item) => (item.id === 'open' ? [item, createRecentMenu(actions, preferences)] : item))
      .concat(standardItems),
  });
  const template: Item[] = [
    createMenu('File', createRoleItems(isMac ? 'close' : 'quit')),
    createMenu('Edit', createRoleItems('cut', 'copy', 'paste', 'selectAll')),
    createMenu('View', [
      ...createRoleItems('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'),
      ...(app.isPackaged ? [] : createRoleItems('toggleDevTools')),
    ]),
    createMenu('Go', []),
    createMenu('Graph', []),
    createMenu('Run', []),
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? [{ role: 'appMenu' }, ...template] : template));
}

function createRecentMenu(actions: MenuActions, preferences: Preferences): Item {
  // Escape "&", which marks the access key in a menu label.
  const fileItems = preferences.values.recentFiles.map((paths) => ({
    label: paths[0].replaceAll('&', '&&'),
    click: () => actions.open(paths),
  }));
  const clearRecentFiles = (): void => {
    preferences.update({ recentFiles: [] });
    installMenu(actions, preferences);
  };
  return {
    id: 'recent',
    label: 'Open Recent',
    enabled: fileItems.length > 0,
    submenu: [...fileItems, SEPARATOR, { label: 'Clear This List', click: clearRecentFiles }],
  };
}

function createCommandItems(menu: Command['menu'], run: (command: CommandId) => void): Item[] {
  return COMMAND_ENTRIES.filter(([, command]) => command.menu === menu).flatMap(([id, command]) => [
    ...(command.startsSection ? [SEPARATOR] : []),
    // The renderer handles accelerators, because only it can tell whether a text field has focus.
    { id, label: command.label, accelerator: command.shortcut, registerAccelerator: false, click: () => run(id) },
  ]);
}
