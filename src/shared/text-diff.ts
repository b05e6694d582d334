/** A range of differing lines, as character offsets into `before` (A) and `after` (B). */
export interface Hunk {
  fromA: number;
  toA: number;
  fromB: number;
  toB: number;
}

export interface TextDiff {
  before: string;
  after: string;
  hunks: Hunk[];
  /** For IR: the label and zero-based first line of each block in each text. */
  blockLines?: Record<'before' | 'after', [label: string, line: number][]>;
}
