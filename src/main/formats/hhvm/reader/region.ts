import { parseGuard } from '../ir/guards.ts';
import {
  makeBlockDetail,
  makeListing,
  PLACEHOLDER_CODE_PATTERN,
  type BlockDetail,
  type Guard,
  type ListedBlock,
  type Listing,
  type Postcondition,
  type RegionStyle,
} from '../ir/listing.ts';
import { getFunctionName } from '../ir/source-key.ts';
import { BlockTable } from './blocks.ts';
import type { LineReader } from './line-reader.ts';

export const REGION_HEADER = /Region \((\d+) blocks?\):/;

const BLOCK_HEADER = /^Block (?:(-?\d+) )?(.*@\d+(?:a\d+)?[a-z]*) (length (\d+)(?: \w+ -?\d+)*)$/;
const CONDITION = /^(precondition|predict|(?:(changed|refined) )?postcondition): (.*)$/;
const CODE = /^(?:\d+\s+[A-Z]|predict reffiness)/;
const DOT_NODE = /^"B(-?\d+)" *\[label="B -?\d+(?: \(([-\d, ]+)\))? ?\\n ?p: (\d+)"/;
const DOT_EDGE = /^"B(-?\d+)" -> "B(-?\d+)"( *\[label="?R)?/;

/** Parses a region, starting at its header line, which declares `blockCount`. */
export function readRegion(lines: LineReader, blockCount: number): Listing {
  const firstLine = lines.lineNumber;
  lines.advance();
  if (blockCount === 0) throw lines.createError('the region has no blocks', firstLine);
  const table = new BlockTable(lines);
  const isNumbered = /^Block -?\d+ /.test(lines.text);
  while (table.size < blockCount) {
    const line = lines.lineNumber;
    const header = lines.consumeMatch(BLOCK_HEADER);
    if (!header) throw lines.createSyntaxError(`block ${table.size + 1} of ${blockCount}`);
    table.add(readBlock(lines, header, -2 - table.size), line);
  }
  if (BLOCK_HEADER.test(lines.text))
    throw lines.createError(`the region has more blocks than the ${blockCount} it declares`);

  let style: RegionStyle = 'dot';
  if (lines.consumeMatch(/^digraph RegionCFG \{$/)) {
    readDotGraph(lines, table);
  } else if (lines.consumeMatch(/^Arcs:$/)) {
    style = 'arcs';
    readArcs(lines, table);
  } else if (!isNumbered) {
    // The oldest format has only linear traces, so the arcs are implicit.
    style = 'arcs';
    for (let id = -2; id > -1 - blockCount; id--) table.addArc(String(id), String(id - 1));
  } else if (blockCount > 1) {
    throw lines.createSyntaxError('"digraph RegionCFG {" or "Arcs:"');
  }

  const blocks = table.finish(firstLine);
  if (style === 'arcs' && blocks.every(({ detail }) => !detail.guards?.length)) {
    style = 'predict';
    blocks.forEach(convertHintsToGuards);
  }
  const { detail } = makeListing('region', getFunctionName(blocks[0].detail.key), blocks);
  return { detail: { ...detail, style }, blocks };
}

function readBlock(lines: LineReader, [, idText, key, shape, length]: string[], defaultId: number): BlockDetail {
  const id = idText === undefined ? defaultId : lines.parseInteger(idText);
  const hints: string[] = [];
  const guards: Guard[] = [];
  const code: string[] = [];
  const postconditions: Postcondition[] = [];
  for (; ; lines.advance()) {
    if (CODE.test(lines.text)) {
      code.push(lines.text);
      continue;
    }
    const [, keyword, kind = '', text] = CONDITION.exec(lines.text) ?? [];
    if (!keyword) break;
    const guard = parseGuard(text);
    if (!guard) throw lines.createSyntaxError('a location and a type, as in "Local{0} :: Int"');
    if (keyword === 'precondition') guards.push(guard);
    else if (keyword === 'predict') (code.length > 0 ? code : hints).push(lines.text);
    else postconditions.push({ kind: kind as Postcondition['kind'], location: guard.location, type: guard.type });
  }
  if (code.length === 0 && length !== '0') throw lines.createSyntaxError(`the bytecode of block ${id}`);

  const profileId = lines.parseInteger(/profTransID (-?\d+)/.exec(shape)?.[1] ?? id);
  const fields = { shape, profileId, hints, postconditions };
  const placeholderMatch = code.length === 1 ? PLACEHOLDER_CODE_PATTERN.exec(code[0]) : null;
  if (!placeholderMatch) return makeBlockDetail(id, key, { ...fields, guards, code });
  return makeBlockDetail(id, key, {
    ...fields,
    guards: placeholderMatch[1] ? null : guards,
    span: placeholderMatch[2],
  });
}

function convertHintsToGuards(block: ListedBlock): void {
  const guards = block.detail.hints.flatMap((hint) => parseGuard(hint.slice('predict: '.length)) ?? []);
  block.detail = { ...block.detail, guards, hints: [] };
}

function readDotGraph(lines: LineReader, table: BlockTable): void {
  // Match a prefix: annotations have no separator, so the next one may follow the brace on the same line.
  for (; !lines.text.startsWith('}'); lines.advance()) {
    const text = lines.unescapedText;
    const edge = DOT_EDGE.exec(text);
    const node = edge ? null : DOT_NODE.exec(text);
    if (edge?.[3]) {
      table.addRetranslationEdge(edge[1], edge[2]);
    } else if (edge) {
      table.addArc(edge[1], edge[2]);
    } else if (node) {
      const block = table.get(node[1]);
      const merged = node[2]?.split(',').map((id) => lines.parseInteger(id)) ?? block.detail.merged;
      block.detail = { ...block.detail, merged, weight: lines.parseInteger(node[3]) };
    } else if (!/^node ?\[/.test(text)) {
      throw lines.createSyntaxError('a node, an arc or "}"');
    }
  }
}

function readArcs(lines: LineReader, table: BlockTable): void {
  for (; !lines.consumeMatch(/^Side-exiting Blocks:$/); lines.advance()) {
    const arc = /^(-?\d+) -(R-)?> (-?\d+)$/.exec(lines.text);
    if (!arc) throw lines.createSyntaxError('an arc or "Side-exiting Blocks:"');
    if (arc[2]) table.addRetranslationEdge(arc[1], arc[3]);
    else table.addArc(arc[1], arc[3]);
  }
  if (!/^-?\d+(?:, *-?\d+)*$/.test(lines.text)) return;
  for (const id of lines.text.split(',')) {
    const block = table.get(id.trim());
    block.detail = { ...block.detail, sideExits: true };
  }
  lines.advance();
}
