import type { CorpusProgram } from '../corpus/corpus.ts';

export interface SuiteContext {
  /** The built corpus programs, filtered by `--programs`. */
  corpus: CorpusProgram[];
  roundCount: number;
  /** An empty temporary directory, removed after the suite. */
  tempDirectory: string;
}

/** Each file in bench/suites exports one as `runSuite`. It prints its results as Markdown. */
export type Suite = (context: SuiteContext) => void | Promise<void>;
