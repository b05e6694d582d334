import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildProgram, withTempDirectorySync, runOpt, runProgram } from '../../scripts/lib/llvm.ts';
import type { BuildOptions, Ir } from '../../scripts/lib/llvm.ts';

// These patterns match `opt -S` output, so that the measurement does not depend on Hotbench's parser.
const CALL = String.raw`^  (?:\S+ = )?(?:(?:must|no)?tail )?(?:call|invoke) `;
const PATTERNS = {
  branches: /^ {2}br i1 (?!true|false)/,
  switches: /^ {2}switch /,
  /** Only selects with `!prof`, excluding those that encode a logical `and` or `or`. */
  selects: /^ {2}\S+ = select (?:\w+ )*i1 %[^,]+, (?!i1 ).*!prof/,
  directCalls: new RegExp(String.raw`${CALL}[^@"]*@(?!llvm\.)[-\w.$]+\(`),
  indirectCalls: new RegExp(String.raw`${CALL}[^@"]*%[-\w.$]+\(`),
};

export type InstructionKind = keyof typeof PATTERNS;
const INSTRUCTION_KINDS = Object.keys(PATTERNS) as InstructionKind[];

export interface ExecutionCounts extends Record<InstructionKind, number> {
  output: string;
  status: number | null;
}

function classifyLine(line: string): InstructionKind | undefined {
  const unquotedLine = line.replace(/([@%])"[^"]*"|"[^"]*"/g, (text, sigil?: string) =>
    sigil ? `${sigil}name` : text,
  );
  return INSTRUCTION_KINDS.find((instructionKind) => PATTERNS[instructionKind].test(unquotedLine));
}

function instrumentIr(text: string): string {
  const lines = text.split('\n').map((line, lineIndex) => {
    const instructionKind = classifyLine(line);
    if (!instructionKind) return line;
    return `  %count.${lineIndex} = load i64, ptr @count_${instructionKind}
  %count.${lineIndex}.next = add i64 %count.${lineIndex}, 1
  store i64 %count.${lineIndex}.next, ptr @count_${instructionKind}
${line}`;
  });
  return [
    ...lines,
    ...INSTRUCTION_KINDS.map((instructionKind) => `@count_${instructionKind} = external global i64`),
  ].join('\n');
}

function generateReporterSource(file: string): string {
  const counters = INSTRUCTION_KINDS.map((instructionKind) => `count_${instructionKind}`).join(', ');
  return `#include <stdio.h>
unsigned long long ${counters};
__attribute__((destructor)) static void report(void) {
  FILE *file = fopen(${JSON.stringify(file)}, "w");
  fprintf(file, "${'%llu '.repeat(INSTRUCTION_KINDS.length)}", ${counters});
  fclose(file);
}`;
}

/** Instruments and runs the single-threaded module `ir`, so that the counts do not depend on branch weights. */
export function countBranches(
  ir: Ir,
  { version, link = [], args }: BuildOptions & { args?: string[] } = {},
): ExecutionCounts {
  return withTempDirectorySync((directory) => {
    const [source, report, program] = ['report.c', 'counts.txt', 'program'].map((name) => join(directory, name));
    writeFileSync(source, generateReporterSource(report));
    buildProgram(instrumentIr(runOpt(ir, ['-strip-debug'], { version })), program, {
      version,
      link: [source, ...link],
    });
    const { stdout, status } = runProgram(program, args);
    if (!existsSync(report))
      throw new Error(`The program exited with ${status ?? 'a signal'} before writing its counts.`);
    const countFields = readFileSync(report, 'utf8').split(' ');
    const counts = Object.fromEntries(
      INSTRUCTION_KINDS.map((instructionKind, index) => [instructionKind, Number(countFields[index])]),
    );
    return { ...(counts as Record<InstructionKind, number>), output: stdout, status };
  });
}
