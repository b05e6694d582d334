import { splitWords } from '../../../shared/text-matcher.ts';

/** Substring index for filtering on each keystroke. Scanning one joined string is much faster than a call per row. */
export class TextIndex<Row> {
  readonly #rows: readonly Row[];
  readonly #text: string;
  /** End offset of each row in `#text`. */
  readonly #endOffsets: Uint32Array;

  constructor(rows: readonly Row[], getText: (row: Row) => string) {
    const texts = rows.map((row) => getText(row).toLowerCase());
    let end = -1;
    this.#rows = rows;
    this.#text = texts.join('\n');
    this.#endOffsets = Uint32Array.from(texts, ({ length }) => (end += length + 1));
  }

  /** Returns the rows whose text contains every word of `filter`, ignoring case. */
  findMatches(filter: string): readonly Row[] {
    const [longestWord, ...otherWords] = splitWords(filter).sort((a, b) => b.length - a.length);
    if (longestWord === undefined) return this.#rows;
    const [text, endOffsets] = [this.#text, this.#endOffsets];
    const matches: Row[] = [];
    let rowIndex = 0;
    for (
      let offset = text.indexOf(longestWord);
      offset >= 0;
      offset = text.indexOf(longestWord, endOffsets[rowIndex])
    ) {
      while (endOffsets[rowIndex] <= offset) rowIndex++;
      if (otherWords.every((word) => this.#getRowText(rowIndex).includes(word))) matches.push(this.#rows[rowIndex]);
    }
    return matches;
  }

  #getRowText(rowIndex: number): string {
    return this.#text.slice(this.#endOffsets[rowIndex - 1] ?? 0, this.#endOffsets[rowIndex]);
  }
}
