import { makeBlockDetail, makeListing, type ListedBlock, type Listing } from '../ir/listing.ts';
import { BlockTable } from './blocks.ts';
import type { LineReader } from './line-reader.ts';

export const CFG_HEADER = /digraph (?:Trans)?CFG \{(?: *\/\/ function: ?(.*))?$/;

const FUNCTION_LINE = /^(?:# function:|comment=\\?"function: ?\\?") ?(.*)$/;
const NODE = /^t(\d+) *\[.*label="T: \d+(?:\\np: (\d+))?\\nbc: (\[(\d+)-\d+\))/;
const ARC = /^t(\d+) -> t(\d+) *\[color="?(\w+)"?(?:, ?label="(\d+)")?/;

/** Parses line by line instead of as dot, because the function name in HHVM's current header is not valid dot. */
export function readTransCfg(lines: LineReader, nameInHeader: string | undefined): Listing {
  const firstLine = lines.lineNumber;
  lines.advance();
  const name = nameInHeader ?? lines.consumeMatch(FUNCTION_LINE)?.[1] ?? '';
  const table = new BlockTable(lines);
  const arcs: string[][] = [];
  for (; !lines.text.startsWith('}'); lines.advance()) {
    const text = lines.unescapedText;
    const node = NODE.exec(text);
    const arc = node ? null : ARC.exec(text);
    if (node) {
      const [, id, weight, span, start] = node;
      table.add(
        makeBlockDetail(lines.parseInteger(id), `${name}@${start}`, {
          span,
          weight: parseOptionalCount(lines, weight),
        }),
        lines.lineNumber,
      );
    } else if (!arc) {
      throw lines.createSyntaxError('a translation, an arc or "}"');
    } else if (arc[3] !== 'darkorange') {
      // tc-print uses a `darkorange` edge only to mark two translations with the same source key.
      arcs.push(arc);
    }
  }
  if (table.size === 0) throw lines.createError('the TransCFG has no translations', firstLine);
  for (const [, from, to, color, weight] of arcs) {
    table.addArc(from, to, parseOptionalCount(lines, weight));
    const block = table.get(from);
    if (color === 'red') block.detail = { ...block.detail, guessed: [...block.detail.guessed, Number(to)] };
  }
  const blocks = table.finish(firstLine);
  markFunctionEntries(blocks);
  return makeListing('cfg', name, blocks);
}

function parseOptionalCount(lines: LineReader, text: string | undefined): number | null {
  return text === undefined ? null : lines.parseInteger(text);
}

/** Restores the omitted `e` key flag: an entry has an empty span, no predecessor, and a successor at its offset. */
function markFunctionEntries(blocks: ListedBlock[]): void {
  const keys = new Map(blocks.map(({ detail }) => [detail.id, detail.key]));
  const targets = new Set(blocks.flatMap((block) => block.arcs.map((arc) => arc.to)));
  for (const block of blocks) {
    const { id, key, span } = block.detail;
    if (!targets.has(id) && /^\[(\d+)-\1\)$/.test(span) && block.arcs.some((arc) => keys.get(arc.to) === key)) {
      block.detail = { ...block.detail, key: `${key}e` };
    }
  }
}
