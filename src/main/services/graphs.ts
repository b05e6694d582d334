import { abbreviateNames } from '../../shared/abbreviate-name.ts';
import type { FunctionAnnotation } from '../../shared/assembly.ts';
import type { GraphView } from '../../shared/graph.ts';
import { collectCallEdges, type CallEdge } from '../core/analysis/calls.ts';
import { BlockMap, mapSamplesToBlocks } from '../core/assembly/block-map.ts';
import type { Block } from '../core/ir/block.ts';
import type { Func } from '../core/ir/function.ts';
import type { Module } from '../core/ir/module.ts';
import { createBlockTitle, type BlockTitle } from '../core/view/block-titles.ts';
import { buildCallGraphView } from '../core/view/call-graph.ts';
import type { GraphDetails } from '../core/view/graph-input.ts';
import { getDistinctNames, getShortName, replaceSymbols } from './function-names.ts';
import { rankFunctions } from './ranking.ts';

const MAX_CALLEE_LENGTH = 26;

/** Returns the titles of the blocks of `func`, and their time if `annotation` has any. */
export function createGraphDetails(module: Module, func: Func, annotation?: FunctionAnnotation | null): GraphDetails {
  const callees = new Set(collectCallEdges(func).map(({ callee }) => getShortName(callee)));
  const abbreviations = abbreviateNames([...callees], MAX_CALLEE_LENGTH);
  const shortenNames = (text: string): string => replaceSymbols(text, (name) => abbreviations.get(name) ?? name);
  const titles = new Map<Block, BlockTitle>();
  const details: GraphDetails = {
    getTitle(block) {
      const title = titles.get(block) ?? createBlockTitle(module, block, shortenNames);
      titles.set(block, title);
      return title;
    },
  };
  if (!annotation?.locations.length) return details;
  const { name, unit } = annotation.event;
  const isTime = /seconds$|^samples$/.test(unit) || /^(cpu-)?cycles\b/.test(name);
  const times = mapSamplesToBlocks(new BlockMap(module, func), annotation.locations);
  return { ...details, time: { ...times, unit: isTime ? 'time' : name } };
}

/** Returns the graph of the hot calls of `module`, or null if it has no counts or no call targets. */
export function buildCallGraph(module: Module, name: string): GraphView | null {
  const calls: CallEdge[][] = [];
  let dialect: Func['dialect'] | undefined;
  const functions = rankFunctions(module, undefined, (func) => {
    dialect = func.dialect;
    calls.push(collectCallEdges(func));
  });
  if (!dialect?.getCallTargets) return null;
  const unit = module.countUnit ?? 'instructions';
  return buildCallGraphView({ name, dialect, functions, calls: calls.flat(), unit, getDisplayNames: getDistinctNames });
}
