// Entry point of a worker process. Its only argument is the workspace path.
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import fs from 'node:fs';
import type { Progress } from '../../shared/api/call.ts';
import { findPreview } from '../../shared/api/queues.ts';
import { isCleanupShell } from '../platform/shell-command.ts';
import type { InterruptHandler, TaskContext } from '../services/task-context.ts';
import { runPreview } from '../workbench/history/preview.ts';
import { Workspace } from '../workbench/workspace.ts';
import { runAndCreateReply } from './reply.ts';
import { USE_CASES } from './use-cases.ts';
import { getCancelMarkerPath, type FromWorker, type ToWorker, type WorkerCall } from './worker-messages.ts';

const PROGRESS_INTERVAL_MS = 80;
const CANCEL_POLL_INTERVAL_MS = 20;

let runningCall: AbortController | undefined;
let interruptHandler: InterruptHandler | null = null;
let workspace: Workspace | undefined;

function postToParent(message: FromWorker): void {
  process.parentPort.postMessage(message);
}

function createTaskContext(controller: AbortController): TaskContext {
  let lastReport = { label: '', time: 0 };
  let lastPollTime = 0;
  return {
    progress(progress: Progress): void {
      const isRecent = progress.label === lastReport.label && Date.now() - lastReport.time < PROGRESS_INTERVAL_MS;
      if (controller !== runningCall || (isRecent && !progress.output && !progress.trials)) return;
      lastReport = { label: progress.label, time: Date.now() };
      postToParent({ kind: 'progress', progress });
    },
    interceptInterrupt(handler: InterruptHandler | null): void {
      interruptHandler = handler;
      postToParent({ kind: 'interception', isIntercepted: handler !== null });
    },
    // A getter, so that `context.signal.throwIfAborted()` also works while the event loop is blocked.
    get signal(): AbortSignal {
      if (Date.now() - lastPollTime >= CANCEL_POLL_INTERVAL_MS) {
        lastPollTime = Date.now();
        if (fs.existsSync(getCancelMarkerPath(process.pid))) controller.abort();
      }
      return controller.signal;
    },
  };
}

async function handleCall({ name, input }: WorkerCall): Promise<void> {
  const controller = (runningCall = new AbortController());
  const context = createTaskContext(controller);
  const reply = await runAndCreateReply(() => {
    // Opened lazily so that an invalid workspace is reported as an ordinary failure reply.
    workspace ??= new Workspace(process.argv[2]);
    // Queries take no `context`, so compute their preview here, with progress and cancellation.
    const preview = name !== 'previewStep' && findPreview(input);
    if (preview) runPreview(workspace, preview.step, preview.request, context);
    return USE_CASES[name](workspace, input as never, context);
  }, controller.signal);
  runningCall = undefined;
  postToParent({ kind: 'reply', reply });
}

subscribe('child_process', (message) => {
  const child = (message as { process: ChildProcess }).process;
  child.once('spawn', () => {
    if (isCleanupShell(child)) return;
    const pid = child.pid as number;
    postToParent({ kind: 'childStarted', pid });
    child.once('close', () => postToParent({ kind: 'childEnded', pid }));
  });
});

process.parentPort.on('message', ({ data }: { data: ToWorker }) => {
  if (data.kind === 'call') return void handleCall(data);
  if (data.kind === 'interrupt') return interruptHandler?.('SIGINT');
  runningCall?.abort();
  if (data.kind === 'cancel') return;
  workspace?.close();
  process.exit();
});
