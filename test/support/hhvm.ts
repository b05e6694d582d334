import { openModule } from '../../src/main/formats/registry.ts';
import type { Module } from '../../src/main/core/ir/module.ts';
import type { Remark } from '../../src/shared/remark.ts';
import { runStep } from '../../src/main/services/run-step.ts';

export * from '../../scripts/lib/hhvm-dump.ts';

export const openText = (text: string, options = {}) => openModule({ name: 'dump', bytes: Buffer.from(text) }, options);
export const exportText = (module: Module, reprint = false) => Buffer.concat([...module.write({ reprint })]).toString();
export const getFunctionNames = (module: Module) => module.listFunctions().map(({ name }) => name);

export function loadFunctionWithCounts(module: Module, name = module.listFunctions()[0].name) {
  const func = module.load(name);
  module.computeCounts(func);
  return func;
}

/** Prints the block order, then the edges: `1>2` is an arc and `2~3` a retranslation link. */
export function formatCfg(module: Module, name?: string) {
  const { blocks } = loadFunctionWithCounts(module, name);
  const edges = blocks.flatMap((block) => block.successors);
  const texts = edges.map(({ from, to, kind }) => `${from.label}${kind === 'flow' ? '>' : '~'}${to.label}`);
  return `${blocks.map((block) => block.label).join(' ')} | ${texts.sort().join(' ')}`.trimEnd();
}

export function applyPasses(input: Module | string, passes: string, settings = {}) {
  const remarks: Remark[] = [];
  const inputModule = typeof input === 'string' ? openText(input) : input;
  const module = runStep(
    inputModule,
    { passes: passes.split(','), settings },
    { onRemark: (remark) => remarks.push(remark) },
  );
  return { module, remarks, codes: remarks.map(({ code }) => code) };
}

type BlockSpec = [id: number, offset: number, weight: number, ...lines: string[]];

/** Generates a region dump. A line such as `Int Specific` becomes a guard on local 0; others are copied verbatim. */
export function makeRegionText(blocks: BlockSpec[], edges: string) {
  const bodies = blocks.map(([id, offset, , ...lines]) => {
    const body = lines.map((line) => line.replace(/^(\S+) (\w+)$/, 'precondition: Local{0} :: $1 (DataType$2)'));
    return [`Block ${id} f(id 0x1)@${offset} length 1 initSpOff 0 profTransID ${id}`, `${offset}  Nop`, ...body];
  });
  const nodes = blocks.map(([id, , weight]) => `"B${id}" [label="B ${id}\\np: ${weight}"]`);
  const arcs = [...edges.matchAll(/(\d+)([>~])(\d+)/g)].map(
    ([, from, kind, to]) => `"B${from}" -> "B${to}"${kind === '~' ? ' [label=R,color=red]' : ''}`,
  );
  return [`Region (${blocks.length} blocks):`, ...bodies.flat(), 'digraph RegionCFG {', ...nodes, ...arcs, '}\n'].join(
    '\n',
  );
}
