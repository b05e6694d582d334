import type { StepRequest } from '../pass-description.ts';
import type { Version } from './diffs.ts';
import type { CallName } from './index.ts';

/**
 * Where a workbench call runs. `query`, `step`, `analysis` and `compile` each have one worker process, which runs calls in order
 * and keeps its caches. Each `task` call has a worker to itself.
 */
export type QueueName = 'query' | 'step' | 'analysis' | 'compile' | 'task';

/** Every call that can run passes or tools, or that reads or writes a whole module. */
const QUEUES: Partial<Record<CallName, QueueName>> = {
  addBranch: 'step',
  applyStep: 'step',
  findOpportunities: 'analysis',
  compileAssembly: 'compile',
  diffAssembly: 'compile',
  getCompiledAssembly: 'compile',
  describeToolchain: 'task',
  exportAsBitcode: 'task',
  exportAsObject: 'task',
  exportModule: 'task',
  exportRemarks: 'task',
  exportReport: 'task',
  locateProfiledBinary: 'task',
  measureStep: 'task',
  mergeProfiles: 'task',
  mergeTimeProfiles: 'task',
  openFiles: 'task',
  recordProfile: 'task',
  runProjectBuild: 'task',
  saveWorkspaceCopy: 'task',
};

export function getQueueName(name: CallName, input: unknown): QueueName {
  // The worker that computed a preview also serves its diffs and remarks, and reuses it for `applyStep`.
  return QUEUES[name] ?? (findPreview(input) ? 'step' : 'query');
}

/** Returns the unsaved step that the call `input` refers to, if any. */
export function findPreview(input: unknown): { step: number; request: StepRequest } | undefined {
  const { after } = input as { after?: Version };
  const { step, request } = after?.request ? after : (input as Partial<Version>);
  return step && request ? { step, request } : undefined;
}
