export interface Command {
  label: string;
  menu: 'File' | 'Edit' | 'View' | 'Go' | 'Graph' | 'Run';
  /** An Electron accelerator, with its modifiers in the order CmdOrCtrl, Alt, Shift. */
  shortcut?: string;
  /** Starts a new section of its menu. */
  startsSection?: boolean;
}

/** Source of the menus and keyboard shortcuts. Features register command handlers with `useCommand`. */
export const COMMANDS = {
  open: { label: 'Open…', menu: 'File', shortcut: 'CmdOrCtrl+O' },
  openProject: { label: 'Open Project…', menu: 'File' },
  openProfileDirectory: { label: 'Open Profile Directory…', menu: 'File' },
  newWorkspace: { label: 'New Workspace…', menu: 'File', startsSection: true },
  openWorkspace: { label: 'Open Workspace…', menu: 'File' },
  saveWorkspaceCopy: { label: 'Save a Copy…', menu: 'File' },
  export: { label: 'Export Module…', menu: 'File', shortcut: 'CmdOrCtrl+E', startsSection: true },
  exportBitcode: { label: 'Export Bitcode…', menu: 'File' },
  exportObject: { label: 'Export Object File…', menu: 'File' },
  exportReport: { label: 'Export Report…', menu: 'File', shortcut: 'CmdOrCtrl+Shift+E' },
  exportRemarksJson: { label: 'Export Remarks as JSON…', menu: 'File' },
  exportRemarksCsv: { label: 'Export Remarks as CSV…', menu: 'File' },
  exportRemarksYaml: { label: 'Export Remarks as YAML…', menu: 'File' },
  saveRecipe: { label: 'Save Steps as Recipe…', menu: 'File', shortcut: 'CmdOrCtrl+Shift+S', startsSection: true },
  applyRecipe: { label: 'Apply Recipe…', menu: 'File', shortcut: 'CmdOrCtrl+Shift+O' },
  showSettings: { label: 'Settings…', menu: 'File', shortcut: 'CmdOrCtrl+,', startsSection: true },
  undo: { label: 'Undo Step', menu: 'Edit', shortcut: 'CmdOrCtrl+Z' },
  redo: { label: 'Redo Step', menu: 'Edit', shortcut: 'CmdOrCtrl+Shift+Z' },
  applyPreview: { label: 'Apply Preview', menu: 'Edit', shortcut: 'CmdOrCtrl+Enter', startsSection: true },
  discardPreview: { label: 'Discard Preview', menu: 'Edit', shortcut: 'CmdOrCtrl+Shift+Enter' },
  showOverview: { label: 'Overview', menu: 'View', shortcut: 'CmdOrCtrl+1' },
  showGraph: { label: 'Graph', menu: 'View', shortcut: 'CmdOrCtrl+2' },
  showText: { label: 'Text', menu: 'View', shortcut: 'CmdOrCtrl+3' },
  showSource: { label: 'Source', menu: 'View', shortcut: 'CmdOrCtrl+4' },
  showDiff: { label: 'Diff', menu: 'View', shortcut: 'CmdOrCtrl+5' },
  showCompare: { label: 'Compare Profiles', menu: 'View', shortcut: 'CmdOrCtrl+6' },
  showTime: { label: 'Time', menu: 'View', shortcut: 'CmdOrCtrl+T' },
  nextDetails: { label: 'Next Details Tab', menu: 'View', shortcut: 'CmdOrCtrl+J', startsSection: true },
  nextTools: { label: 'Next Tools Tab', menu: 'View', shortcut: 'CmdOrCtrl+L' },
  maximizeView: { label: 'Maximize or Restore the View', menu: 'View', shortcut: 'CmdOrCtrl+B' },
  search: { label: 'Search…', menu: 'Go', shortcut: 'CmdOrCtrl+K' },
  showCommands: { label: 'Commands and Shortcuts…', menu: 'Go', shortcut: 'CmdOrCtrl+Shift+P' },
  filterFunctions: { label: 'Filter Functions', menu: 'Go', shortcut: 'CmdOrCtrl+P' },
  back: { label: 'Back', menu: 'Go', shortcut: 'Alt+Left', startsSection: true },
  forward: { label: 'Forward', menu: 'Go', shortcut: 'Alt+Right' },
  goToSource: { label: 'Source Line', menu: 'Go', shortcut: 'CmdOrCtrl+U' },
  showStartPage: { label: 'Start Page', menu: 'Go', shortcut: 'Alt+Home' },
  nextPane: { label: 'Next Pane', menu: 'Go', shortcut: 'F6', startsSection: true },
  previousPane: { label: 'Previous Pane', menu: 'Go', shortcut: 'Shift+F6' },
  fitGraph: { label: 'Fit Graph', menu: 'Graph', shortcut: 'CmdOrCtrl+Shift+F' },
  toggleColdCode: { label: 'Fold or Show Cold Code', menu: 'Graph', shortcut: 'Alt+C', startsSection: true },
  toggleHotPath: { label: 'Focus on the Hot Path', menu: 'Graph', shortcut: 'Alt+H' },
  toggleBlockText: { label: 'IR in Blocks', menu: 'Graph', shortcut: 'Alt+I' },
  cycleGraphSidePanel: { label: 'Text or Source Beside the Graph', menu: 'Graph', shortcut: 'Alt+B' },
  foldEnclosingCluster: { label: 'Fold Loop or Region', menu: 'Graph', shortcut: 'CmdOrCtrl+[', startsSection: true },
  resetFolds: { label: 'Reset Folds', menu: 'Graph', shortcut: 'CmdOrCtrl+]' },
  saveSvg: { label: 'Save Graph as SVG…', menu: 'Graph', shortcut: 'Alt+Shift+S', startsSection: true },
  savePng: { label: 'Save Graph as PNG…', menu: 'Graph', shortcut: 'Alt+Shift+P' },
  saveDot: { label: 'Save Graph as dot…', menu: 'Graph', shortcut: 'Alt+Shift+D' },
  previousSnapshot: { label: 'Previous Snapshot', menu: 'View', shortcut: 'CmdOrCtrl+Alt+Up', startsSection: true },
  nextSnapshot: { label: 'Next Snapshot', menu: 'View', shortcut: 'CmdOrCtrl+Alt+Down' },
  record: { label: 'Record Profile…', menu: 'Run', shortcut: 'CmdOrCtrl+R' },
  addProfile: { label: 'Add Profiles…', menu: 'Run' },
  measure: { label: 'Measure…', menu: 'Run', shortcut: 'CmdOrCtrl+Shift+M', startsSection: true },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof COMMANDS;

export const COMMAND_ENTRIES = Object.entries(COMMANDS) as [CommandId, Command][];
