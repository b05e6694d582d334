import { collectCallEdges, type CallEdge } from '../core/analysis/calls.ts';
import type { Module } from '../core/ir/module.ts';
import { ignoreInputError } from '../platform/process.ts';
import { loadWithCounts } from './ranking.ts';

/** Returns every call of `module`. Skips a function that fails to parse; its error is reported when it is opened. */
export function listCallEdges(module: Module): CallEdge[] {
  return module.listFunctions().flatMap(({ name }) => {
    try {
      return collectCallEdges(loadWithCounts(module, name));
    } catch (error) {
      return ignoreInputError(error) ?? [];
    }
  });
}
