import type { Input } from '../../../shared/api/index.ts';
import type { GraphView } from '../../../shared/graph.ts';
import { assertDefined } from '../../core/errors.ts';
import { findFunction } from '../../core/ir/find-function.ts';
import { formatGraphDot } from '../../core/view/dot.ts';
import { buildGraphView } from '../../core/view/graph-view.ts';
import { formatGraphSvg } from '../../core/view/svg.ts';
import { writeOutput } from '../../platform/files.ts';
import { buildCallGraph, createGraphDetails } from '../../services/graphs.ts';
import type { TaskContext } from '../../services/task-context.ts';
import { selectModuleOfStep } from '../../store/modules.ts';
import { getFunctionAnnotation } from '../assembly/annotations.ts';
import type { Workspace } from '../workspace.ts';

export async function getFunctionGraph(
  workspace: Workspace,
  { step, name, options, samples }: Input<'getFunctionGraph'>,
  context: TaskContext = {},
): Promise<GraphView> {
  const module = workspace.getRevision(step);
  const func = assertDefined(workspace.getFunctionWithCounts(step, findFunction(module, name).name), name);
  const annotation = samples && (await getFunctionAnnotation(workspace, { step, name: func.name, samples }, context));
  return buildGraphView(func, options, createGraphDetails(module, func, annotation));
}

export function getCallGraph(workspace: Workspace, { step }: Input<'getCallGraph'>): GraphView | null {
  const { name } = selectModuleOfStep(workspace.store, step);
  return workspace.getOrCompute(step, ['call graph'], () => ({
    view: buildCallGraph(workspace.getRevision(step), name),
  })).view;
}

export async function saveGraph(workspace: Workspace, input: Input<'saveGraph'>): Promise<undefined> {
  const serializeGraph = input.format === 'svg' ? formatGraphSvg : formatGraphDot;
  writeOutput(input.path, serializeGraph(await getFunctionGraph(workspace, input)));
}

export function saveImage(_workspace: Workspace, { base64, path }: Input<'saveImage'>): undefined {
  writeOutput(path, [Buffer.from(base64, 'base64')]);
}
