import { formatGuard } from '../ir/guards.ts';
import {
  formatPlaceholderCode,
  type BlockDetail,
  type ListedBlock,
  type Listing,
  type RegionStyle,
} from '../ir/listing.ts';
import { getBytecodeOffset } from '../ir/source-key.ts';

/** Prints a listing in HHVM's syntax. HHVM has none for a catalog, so each of its chains is printed as a region. */
export function printListing({ detail, blocks }: Listing): string {
  if (detail.kind === 'cfg') return printTransCfg(detail.function, blocks);
  if (detail.kind === 'region') return printRegion(blocks, detail.style);
  const chains: ListedBlock[][] = [];
  blocks.forEach((block, i) => {
    if (i > 0 && blocks[i - 1].next === block.detail.id) chains[chains.length - 1].push(block);
    else chains.push([block]);
  });
  return chains.map((chain) => printRegion(chain, 'dot')).join('\n');
}

function printRegion(blocks: ListedBlock[], style: RegionStyle): string {
  const text = blocks.map(({ detail }) => printBlock(detail, style)).join('');
  return `Region (${blocks.length} blocks):\n${text}${style === 'dot' ? printDotGraph(blocks) : printArcList(blocks)}`;
}

function printBlock(block: BlockDetail, style: RegionStyle): string {
  let text = `Block ${block.id} ${block.key} ${block.shape}\n`;
  for (const hint of block.hints) text += `  ${hint}\n`;
  const keyword = style === 'predict' ? 'predict' : 'precondition';
  for (const guard of block.guards ?? []) text += `  ${keyword}: ${formatGuard(guard)}\n`;
  for (const line of block.code ?? [`${getBytecodeOffset(block.key)}  ${formatPlaceholderCode(block)}`]) {
    text += `${line.startsWith('predict') ? '  ' : '    '}${line}\n`;
  }
  for (const { kind, location, type } of block.postconditions) {
    text += `  ${kind && `${kind} `}postcondition: ${location} :: ${type}\n`;
  }
  return text;
}

function printDotGraph(blocks: ListedBlock[]): string {
  const formatFillColor = createFillColorFormatter(blocks);
  let text = '\ndigraph RegionCFG {\n node[shape=box,style=filled]\n';
  for (const { detail } of blocks) {
    const mergedSuffix = detail.merged.length > 0 ? ` (${detail.merged.join()})` : '';
    text += ` "B${detail.id}" [label="B ${detail.id}${mergedSuffix}\\np: ${detail.weight ?? 0}",${formatFillColor(detail)}]\n`;
  }
  for (const { detail, next, arcs } of blocks) {
    if (next !== null) text += ` "B${detail.id}" -> "B${next}" [label=R,color=red]\n`;
    for (const { to } of arcs) text += ` "B${detail.id}" -> "B${to}"\n`;
  }
  return `${text}}\n`;
}

function printArcList(blocks: ListedBlock[]): string {
  let text = 'Arcs:\n';
  for (const { detail, next, arcs } of blocks) {
    if (next !== null) text += `${detail.id} -R-> ${next}\n`;
    for (const { to } of arcs) text += `${detail.id} -> ${to}\n`;
  }
  const sideExitIds = blocks.filter(({ detail }) => detail.sideExits).map(({ detail }) => detail.id);
  return `${text}Side-exiting Blocks:\n${sideExitIds.sort((a, b) => a - b).join(', ')}\n`;
}

/** Uses the HHVM 4.x header, which is valid dot for any `name`. */
function printTransCfg(name: string, blocks: ListedBlock[]): string {
  const formatFillColor = createFillColorFormatter(blocks);
  let text = `digraph TransCFG { // function: ${name}\n`;
  for (const { detail } of blocks) {
    const label = `T: ${detail.id}${detail.weight === null ? '' : `\\np: ${detail.weight}`}\\nbc: ${detail.span}`;
    text += `t${detail.id} [shape=box,label="${label}",style=filled,${formatFillColor(detail)}];\n`;
  }
  for (const { detail, arcs } of blocks) {
    const estimatedTargets = new Set(detail.guessed);
    for (const { to, weight } of arcs) {
      const label = weight === null ? '' : `,label="${weight}"`;
      text += `t${detail.id} -> t${to} [color="${estimatedTargets.has(to) ? 'red' : 'green4'}"${label}] ;\n`;
    }
  }
  return `${text}}\n`;
}

function createFillColorFormatter(blocks: ListedBlock[]): (block: BlockDetail) => string {
  const maxWeight = blocks.reduce((max, { detail }) => Math.max(max, detail.weight ?? 0), 1);
  return ({ weight }) => {
    const greenBlueHex = (255 - Math.floor((255 * (weight ?? 0)) / maxWeight)).toString(16).padStart(2, '0');
    return `fillcolor="#ff${greenBlueHex}${greenBlueHex}"`;
  };
}
