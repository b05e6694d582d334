import { basename } from 'node:path';
import { Option, type Command } from 'commander';
import { COLOR_METRICS, type ColorMetric, type GraphView } from '../../shared/graph.ts';
import { InputError, UsageError } from '../core/errors.ts';
import type { Module } from '../core/ir/module.ts';
import { findFunction } from '../core/ir/find-function.ts';
import { formatGraphDot } from '../core/view/dot.ts';
import { buildGraphView, FULLY_EXPANDED } from '../core/view/graph-view.ts';
import { formatGraphSvg } from '../core/view/svg.ts';
import { formatTimeNote } from '../core/view/time-colors.ts';
import { writeOutput } from '../platform/files.ts';
import { loadWithCounts } from '../services/ranking.ts';
import { runAnnotation } from './annotate.ts';
import { resolveFunctionOption, addModuleCommand, type InputOptions } from './input.ts';
import { printWarning } from './messages.ts';
import { openInput } from './prepare-input.ts';
import { loadSelection } from './sample-input.ts';
import { formatGraphJson } from './serializers/graph.ts';

const WRITERS = { svg: formatGraphSvg, dot: formatGraphDot, json: formatGraphJson };
const MAX_IR_LINES = 12;

type GraphFormat = keyof typeof WRITERS;

interface GraphCommandOptions extends InputOptions {
  calls?: boolean;
  time?: string;
  event?: string;
  color?: ColorMetric;
  format?: GraphFormat;
  output?: string;
  fold?: boolean;
  hotPath?: boolean;
  ir?: boolean;
}

export function addGraphCommand(program: Command): void {
  const format = new Option('--format <format>', 'the output format (default: from the file extension, or svg)');
  addModuleCommand(program, 'graph', 'lay out the control-flow graph of a function, or the hot calls of a module')
    .option('--function <name>', 'the function to draw')
    .option('--calls', "draw the module's hot calls instead")
    .option('--time <profile>', 'a time profile of the program, such as perf.data')
    .option('--event <name>', 'the event of the time profile (default: its first)')
    .addOption(new Option('--color <metric>', 'the colour of blocks (default: time if known)').choices(COLOR_METRICS))
    .addOption(format.choices(Object.keys(WRITERS)))
    .option('-o, --output <file>', 'the output file (default: standard output)')
    .option('--fold', 'collapse cold blocks, as the app does')
    .option('--hot-path', 'collapse all blocks outside the hottest paths')
    .option('--ir', 'show instructions inside the blocks')
    .action(writeGraph);
}

async function writeGraph(file: string, options: GraphCommandOptions): Promise<void> {
  const { calls, color, output, time } = options;
  if ((options.function === undefined) === !calls) throw new UsageError('Specify either --function NAME or --calls.');
  if (calls && time !== undefined) throw new UsageError('--time applies to the graph of a function, not to --calls.');
  if (time === undefined && ((color ?? 'count') !== 'count' || options.event !== undefined)) {
    throw new UsageError('--event and colouring by time need a time profile: pass it as --time FILE.');
  }
  const { buildCallGraph } = await import('../services/graphs.ts');
  const { module } = await openInput(file, options);
  const view =
    options.function === undefined
      ? buildCallGraph(module, basename(file))
      : await buildFunctionGraph(module, options.function, options);
  if (!view)
    throw new InputError({ file, cause: 'the module has no call counts', hint: 'Use LLVM IR with a profile.' });
  writeOutput(output, WRITERS[options.format ?? inferGraphFormat(output)](view));
}

async function buildFunctionGraph(module: Module, query: string, options: GraphCommandOptions): Promise<GraphView> {
  const { createGraphDetails } = await import('../services/graphs.ts');
  const { describeModuleFunction } = await import('../services/assembly/annotate.ts');
  const func = loadWithCounts(module, findFunction(module, await resolveFunctionOption(module, query)).name);
  const { fold, hotPath, ir, time, color = 'time' } = options;
  const annotation =
    time === undefined
      ? null
      : await runAnnotation(await loadSelection([time], options), describeModuleFunction(module, func), options);
  const graphOptions = { ...(fold || hotPath ? { hotPath } : FULLY_EXPANDED), lines: ir ? MAX_IR_LINES : 0, color };
  const view = buildGraphView(func, graphOptions, createGraphDetails(module, func, annotation));
  if (annotation) printWarning(view.time ? formatTimeNote(view.time) : `${time} has no samples in ${query}`);
  return view;
}

function inferGraphFormat(output = ''): GraphFormat {
  if (/\.json$/i.test(output)) return 'json';
  return /\.(dot|gv)$/i.test(output) ? 'dot' : 'svg';
}
