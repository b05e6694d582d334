import type { LineRange } from '../../core/ir/dialect.ts';

/** Finds blocks that are printed as a header line, for which `isHeader` is true, followed by indented lines. */
export function findIndentedBlocks(
  lines: readonly string[],
  isHeader: (line: string, index: number) => boolean,
): LineRange[] {
  return lines.flatMap((line, start) => {
    if (!isHeader(line, start)) return [];
    let end = start + 1;
    while (lines[end]?.startsWith(' ')) end++;
    return [{ start, end }];
  });
}
