import { toCanonicalName, toCanonicalSymbol } from './names.ts';
import type { Source } from '../reader/source.ts';

const BLOCK_ADDRESS = /^blockaddress\s*\(\s*(@(?:"[^"]*"|[-\w$.]+))\s*,\s*%(?:"([^"]*)"|([-\w$.]+))/;

const labelCache = new WeakMap<Source, Map<string, Set<string>>>();

/** Maps each function symbol to its `blockaddress` labels. Passes never add any, so scanning `source` suffices. */
export function findAddressTakenLabels(source: Source): ReadonlyMap<string, ReadonlySet<string>> {
  let labels = labelCache.get(source);
  if (labels) return labels;
  labelCache.set(source, (labels = new Map()));
  for (const start of source.findOccurrences('blockaddress')) {
    const match = BLOCK_ADDRESS.exec(source.getText(start, source.bytes.indexOf(')', start) + 1024));
    if (!match) continue;
    const symbol = toCanonicalSymbol(match[1]);
    labels.set(symbol, (labels.get(symbol) ?? new Set<string>()).add(match[3] ?? toCanonicalName(match[2])));
  }
  return labels;
}
