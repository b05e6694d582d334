import path from 'node:path';
import { z } from 'zod';
import { groupBy } from '../../group-by.ts';
import { getBaseName, NONE } from '../profile.ts';
import type { ImportContext } from './importer.ts';
import { parseJsonDocument, validateJson } from './json-document.ts';

/** Counters that threads update without atomics can yield negative counts. */
const COUNT = z
  .number()
  .max(2 ** 64)
  .transform((count) => Math.max(count, 0));
const LINE_NUMBER = z
  .number()
  .int()
  .min(0)
  .max(2 ** 31 - 1);

const reportSchema = z.object({
  current_working_directory: z.string().default(''),
  files: z.array(
    z.object({
      file: z.string(),
      functions: z.array(z.object({ name: z.string(), start_line: LINE_NUMBER, execution_count: COUNT })),
      lines: z.array(
        z.object({
          line_number: LINE_NUMBER,
          function_name: z.string().default(''),
          count: COUNT,
          branches: z.array(z.object({ count: COUNT, throw: z.boolean().optional() })).default([]),
        }),
      ),
    }),
  ),
});

export interface GcovFunction {
  /** The symbol. '' for the lines of functions that were inlined before instrumentation. */
  name: string;
  file: string;
  startLine: number;
  callCount: number;
  /** `branches` omits the calls that can throw. */
  lines: { line: number; count: number; branches: number[] }[];
}

/** Reads the output of `gcov --json-format`. With `--stdout`, it has one report a line. */
export function readGcovFunctions(bytes: Buffer): GcovFunction[] {
  const reportLines = bytes.toString().match(/^\{.*"gcc_version".*\}(?=\s*$)/gm) ?? [];
  const documents = reportLines.length > 1 ? reportLines.map((line) => Buffer.from(line)) : [bytes];
  return documents.flatMap((document) => {
    const { current_working_directory: directory, files } = validateJson(reportSchema, parseJsonDocument(document));
    return files.flatMap(({ file, functions, lines }) => {
      const functionsByName = new Map(functions.map((func) => [func.name, func]));
      return Array.from(
        groupBy(lines, (line) => line.function_name),
        ([name, functionLines]): GcovFunction => {
          const func = functionsByName.get(name);
          return {
            name,
            file: path.posix.isAbsolute(file) ? file : path.posix.join(directory, file),
            startLine: func?.start_line ?? 0,
            callCount: func?.execution_count ?? 0,
            lines: functionLines.map(({ line_number: line, count, branches }) => ({
              line,
              count,
              branches: branches
                .filter((arm, index) => !arm.throw && !branches.at(index + 1)?.throw)
                .map((arm) => arm.count),
            })),
          };
        },
      );
    });
  });
}

/** Each line is a stack of one frame. */
export function parseGcov(bytes: Buffer, { builder }: ImportContext): void {
  const [lineEvent, branchEvent, callEvent] = ['lines', 'branches', 'calls'].map((name) =>
    builder.addEvent({ name, unit: 'events' }),
  );
  const thread = builder.addThread();
  for (const { name, file, startLine, callCount, lines } of readGcovFunctions(bytes)) {
    const addCount = (line: number, event: number, count: number): void => {
      if (count === 0) return;
      const frame = builder.addFrame({ name: name || `[${getBaseName(file)}]`, file, line });
      builder.addSample(builder.addStack(NONE, frame), thread, event, count);
    };
    addCount(startLine, callEvent, callCount);
    for (const { line, count, branches } of lines) {
      addCount(line, lineEvent, count);
      for (const armCount of branches) addCount(line, branchEvent, armCount);
    }
  }
}
