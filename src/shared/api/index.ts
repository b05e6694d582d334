import type { CommandId } from '../commands.ts';
import { mergeTables } from '../merge-tables.ts';
import { assemblyCalls } from './assembly.ts';
import type { InputOf, OutputOf, Progress } from './call.ts';
import { branchCalls } from './branches.ts';
import { desktopCalls } from './desktop.ts';
import { diffCalls } from './diffs.ts';
import { functionCalls } from './functions.ts';
import { graphCalls } from './graphs.ts';
import { moduleCalls } from './modules.ts';
import { navigationCalls } from './navigation.ts';
import { overviewCalls } from './overview.ts';
import { programCalls } from './programs.ts';
import { projectCalls } from './projects.ts';
import { regionCalls } from './regions.ts';
import { remarkCalls } from './remarks.ts';
import { reportCalls } from './reports.ts';
import { settingsCalls } from './settings.ts';
import { snapshotCalls } from './snapshots.ts';
import { profileCalls } from './profiles.ts';
import { stepCalls } from './steps.ts';
import { timeCalls } from './time.ts';
import { translationCalls } from './translations.ts';
import { uiStateCalls } from './ui-state.ts';

/** Each call is handled by the use case of the same name: see `desktop/use-cases.ts`. */
const workbenchCalls = mergeTables([
  assemblyCalls,
  branchCalls,
  diffCalls,
  functionCalls,
  graphCalls,
  moduleCalls,
  navigationCalls,
  overviewCalls,
  programCalls,
  projectCalls,
  regionCalls,
  remarkCalls,
  reportCalls,
  snapshotCalls,
  profileCalls,
  stepCalls,
  timeCalls,
  translationCalls,
  uiStateCalls,
]);

export const CALLS = mergeTables([workbenchCalls, desktopCalls, settingsCalls]);

export type CallName = keyof typeof CALLS;
export type WorkbenchCallName = keyof typeof workbenchCalls;
export type DesktopCallName = Exclude<CallName, WorkbenchCallName>;
export type Input<Name extends CallName> = InputOf<(typeof CALLS)[Name]>;
export type Output<Name extends CallName> = OutputOf<(typeof CALLS)[Name]>;

/** Events that the main process sends to the renderer. */
export interface Events {
  /** Progress of the call `id`. */
  progress: { id: string; progress: Progress };
  /** The user selected a menu item. */
  command: CommandId;
  /** New paths are available from `takePendingFiles`. */
  filesPending: null;
}

/** The complete API exposed to the renderer, as `window.hotbench`. */
export interface Bridge {
  /** Returns a `Reply` serialized as JSON, because Electron blocks the renderer while it clones a large object. */
  call<Name extends CallName>(name: Name, input: Input<Name>, id?: string): Promise<string>;
  /** Returns a function that removes `listener`. */
  on<Name extends keyof Events>(name: Name, listener: (payload: Events[Name]) => void): () => void;
  /** Returns the paths of the dropped `File` objects and authorizes them for later calls. */
  acceptDrop(files: object[]): Promise<string[]>;
}
