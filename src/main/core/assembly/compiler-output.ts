import type { InlineFrame, MachineInstruction } from '../../../shared/assembly.ts';

/** LLVM brackets each function with these comments, on every target. */
const FUNCTION_BOUNDARY = /(#+|\/\/|;|@) -- (?:Begin function (.+)|End function)$/gm;
const BLOCK_LABEL = /(?<![\w$.])\.?LBB\d+_\d+\b/g;
const BLOCK_DEFINITION = /^(\.?LBB\d+_\d+):/;
/** Such as `b.h:4:5 @[ a.c:11:9 ]`. LLVM 19 prints only the innermost location. */
const LOCATION = /^(.+?):(\d+)(?::(\d+))?(?: \])*$/;

export interface FunctionText {
  text: string;
  /** The target's comment marker. */
  commentStart: string;
}

/** Splits the output of `clang -S` into its functions, by name. */
export function splitFunctions(assembly: string): Map<string, FunctionText> {
  const functions = new Map<string, FunctionText>();
  let start: { name: string; offset: number } | undefined;
  for (const match of assembly.matchAll(FUNCTION_BOUNDARY)) {
    const [, commentStart, name] = match as (string | undefined)[];
    if (start && commentStart)
      functions.set(start.name, { text: assembly.slice(start.offset, match.index), commentStart });
    start = name === undefined ? undefined : { name, offset: match.index };
  }
  return functions;
}

export function parseFunctionText({ text, commentStart }: FunctionText): MachineInstruction[] {
  const instructions: MachineInstruction[] = [];
  const labels = new Map<string, string>();
  let labelCount = 0;
  let label: string | null = null;
  let frames: InlineFrame[] = [];
  for (const line of text.split(/\r?\n/)) {
    const definition = BLOCK_DEFINITION.exec(line);
    if (definition) labels.set(definition[1], (label ??= `.L${++labelCount}`));
    if (line[0] !== '\t') continue;
    const commentOffset = line.replaceAll('\t', ' ').indexOf(` ${commentStart}`);
    const code = (commentOffset < 0 ? line : line.slice(0, commentOffset)).trim().replace(/\s+/g, ' ');
    if (code.startsWith('.loc ')) frames = parseLocations(line.slice(commentOffset + commentStart.length + 1).trim());
    if (code === '' || code[0] === '.') continue;
    instructions.push({ address: null, label, text: code, frames });
    label = null;
  }
  return instructions.map((instruction) => ({
    ...instruction,
    text: instruction.text.replace(BLOCK_LABEL, (reference) => labels.get(reference) ?? reference),
  }));
}

function parseLocations(comment: string): InlineFrame[] {
  return comment
    .split(' @[ ')
    .flatMap((location) => {
      const [, file, line, column = '0'] = (LOCATION.exec(location) ?? []) as (string | undefined)[];
      return file === undefined ? [] : { name: '', file, line: Number(line), column: Number(column) };
    })
    .reverse();
}
