import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runOrExit } from '../../scripts/lib/commands.js';
import { countOnTestWorkload, promoteWithLlvm } from '../lib/promotion.ts';
import type { Suite } from '../lib/suite.ts';
import { formatMarkdownTable } from '../lib/table.ts';
import { getHotbenchCommand } from '../lib/timing.ts';

const HEADINGS = ['Program', 'After', 'Indirect calls', 'Switches', 'Branches'];

export const runSuite: Suite = ({ corpus, tempDirectory }) => {
  const output = join(tempDirectory, 'chained.ll');
  const rows = corpus.flatMap((program) => {
    runOrExit(getHotbenchCommand('optimize', program.profiledPath, '--passes', 'chain', '-o', output));
    const variants = {
      'no pass': readFileSync(program.profiledPath),
      '`pgo-icall-prom`': promoteWithLlvm(program),
      '`chain`': readFileSync(output),
    };
    return Object.entries(variants).map(([name, ir]) => {
      const { indirectCalls, switches, branches } = countOnTestWorkload(program, ir);
      return [program.name, name, ...[indirectCalls, switches, branches].map((count) => count.toLocaleString('en-US'))];
    });
  });
  console.log('\nExecuted on the test workload, with the training profile:\n');
  console.log(formatMarkdownTable(HEADINGS, rows));
};
