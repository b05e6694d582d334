import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ELECTRON_ARGUMENTS, getElectronExecutable } from '../../../scripts/lib/electron.ts';
import { BUILT_CLI, ROOT } from '../../../scripts/lib/paths.js';
import { App } from '../app.ts';
import { REQUESTS, type ExpectedState } from './expected-state.ts';

/** A process that modifies the workspace until it is killed. */
export interface TargetProcess {
  /** Rejects with the first error, including one caused by the kill. */
  workload: Promise<unknown>;
  /** Resolves when the process and its children have exited. */
  kill(): Promise<unknown>;
}

/** `child` must be a process group leader. Its pipes close when the last process that shares them exits. */
function killGroup(child: ChildProcess, { leaderOnly = false } = {}) {
  process.kill(leaderOnly ? child.pid! : -child.pid!, 'SIGKILL');
  return once(child, 'close');
}

export async function startCli(expectedState: ExpectedState): Promise<TargetProcess> {
  expectedState.completeSteps();
  let child: ChildProcess;
  let closed: Promise<unknown[]>;
  let isKilled = false;
  const runHotbench = async (...args: string[]) => {
    if (isKilled) throw new Error('Killed');
    child = spawn(process.execPath, [BUILT_CLI, ...args]);
    closed = once(child, 'close');
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout!), text(child.stderr!), closed]);
    const module = /^module (\d+)/.exec(stdout)?.[1];
    if (module) expectedState.recordCommit(Number(module), stdout.match(/^step /gm)?.length ?? 0);
    if (status !== 0) throw new Error(`hotbench ${args[0]} exited with status ${status}: ${stderr}`);
  };
  const runWorkload = async () => {
    for (;;) {
      expectedState.writeNewBuild();
      await runHotbench('import', expectedState.input, '--replay', '--workspace', expectedState.workspace);
      await expectedState.export(1, (file) =>
        runHotbench('optimize', expectedState.input, '--passes', 'chr', '-o', file),
      );
    }
  };
  const kill = () => {
    isKilled = true;
    child.kill('SIGKILL');
    return closed;
  };
  return { workload: runWorkload(), kill };
}

/** Spawns the app without waiting, so that the kill hits startup, workspace creation or the initial import. */
export async function spawnApp(expectedState: ExpectedState): Promise<TargetProcess> {
  const userDataFlag = `--user-data-dir=${join(expectedState.directory, 'user-data')}`;
  const args = [...ELECTRON_ARGUMENTS, userDataFlag, ROOT, expectedState.workspace, expectedState.input];
  const child = spawn(getElectronExecutable(), args, { detached: true });
  child.stdout.resume();
  return { workload: text(child.stderr).then((log) => Promise.reject(new Error(log))), kill: () => killGroup(child) };
}

/** With `leaderOnly`, the workbench process survives the kill and must exit by itself. */
export async function startAppWorkload(
  expectedState: ExpectedState,
  options: { leaderOnly: boolean },
): Promise<TargetProcess> {
  const app = new App(expectedState.directory);
  await app.start(expectedState.workspace);
  await app.stubFileDialogs(expectedState.input);
  const paths = await app.call('chooseFilesToOpen', { title: 'Open' });
  const runWorkload = async () => {
    for (;;) {
      expectedState.writeNewBuild();
      const { module } = (await app.call('openFiles', { paths })) as { module: number };
      expectedState.recordCommit(module, 0);
      for (const [stepIndex, request] of REQUESTS.entries()) {
        const { id: step } = await app.call('applyStep', { module, request });
        expectedState.recordCommit(module, stepIndex + 1);
        await expectedState.export(stepIndex + 1, async (path) => {
          await app.stubFileDialogs(path);
          await app.call('chooseFileToSave', { title: 'Export', name: path });
          await app.call('exportModule', { step, path });
        });
      }
    }
  };
  const child = app.electron.process();
  return { workload: runWorkload(), kill: () => killGroup(child, options) };
}
