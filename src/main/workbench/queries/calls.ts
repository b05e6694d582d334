import type { Input, Output } from '../../../shared/api/index.ts';
import type { CallRow } from '../../../shared/api/navigation.ts';
import type { CallEdge } from '../../core/analysis/calls.ts';
import { sumCounts } from '../../core/view/layout-graph.ts';
import { listCallEdges } from '../../services/call-edges.ts';
import { withDisplayName } from './display-names.ts';
import type { Workspace } from '../workspace.ts';
import { toNullableCount } from '../../core/analysis/counts.ts';

export function listCalls(workspace: Workspace, { step, name }: Input<'listCalls'>): Output<'listCalls'> {
  const module = workspace.getRevision(step);
  const { edges, definedNames } = workspace.getOrCompute(step, ['calls'], () => {
    const names = module.listFunctions().map((info) => info.name);
    return { edges: listCallEdges(module), definedNames: new Set(names) };
  });
  const buildRows = (selfEnd: 'caller' | 'callee', peerEnd: 'caller' | 'callee'): CallRow[] => {
    const groups = new Map<string, CallEdge[]>();
    for (const edge of edges) {
      if (edge[selfEnd] === name && !groups.get(edge[peerEnd])?.push(edge)) groups.set(edge[peerEnd], [edge]);
    }
    return Array.from(groups, ([peerName, sites]) => ({
      ...withDisplayName({ name: peerName }),
      isDefined: definedNames.has(peerName),
      count: toNullableCount(sumCounts(sites)),
      siteCount: sites.length,
      indirect: sites.some(({ indirect }) => indirect),
      block: sites.reduce((a, b) => (b.count > a.count ? b : a)).block,
    })).sort((a, b) => (b.count ?? 0) - (a.count ?? 0));
  };
  return { callers: buildRows('callee', 'caller'), callees: buildRows('caller', 'callee') };
}
