import type { SourceLocation } from '../../../shared/remark.ts';
import type { Block } from '../ir/block.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import { getBaseName } from '../samples/profile.ts';
import { truncateEnd } from './captions.ts';

const MAX_SUMMARY_LENGTH = 28;
/** A name is not cut unless it exceeds this by itself. */
const MAX_NAME_LENGTH = 44;

export interface BlockTitle {
  /** Such as `parse.c:12`, or '' without debug info. */
  location: string;
  /** Its first call, and its condition or return. */
  summary: string[];
}

/** A line of the function's own file says more than one of a header that was inlined there. */
function findOwnLocation(inlineStack: SourceLocation[]): SourceLocation | undefined {
  return inlineStack.find(({ file }) => file === inlineStack.at(-1)?.file);
}

/** `shortenNames` demangles and abbreviates the symbols in a summary. */
export function createBlockTitle(module: Module, block: Block, shortenNames: (text: string) => string): BlockTitle {
  const instructions = block.getInstructions().filter(({ role, op }) => role === 'executable' && op !== 'phi');
  const summarize = (instruction: Instruction): string[] =>
    block.func?.dialect.summarizeInstruction?.(instruction) ?? [];
  const summarizedInstructions = instructions.filter((instruction) => summarize(instruction).length > 0);
  const terminator = summarizedInstructions.at(-1) === block.last ? summarizedInstructions.pop() : undefined;
  const [call, ...otherCalls] = summarizedInstructions as (Instruction | undefined)[];
  const formatSummary = (instruction: Instruction | undefined, suffix = ''): string[] => {
    const variants = instruction ? summarize(instruction).map(shortenNames) : [];
    const text = variants.find(({ length }) => length <= MAX_SUMMARY_LENGTH) ?? variants.at(-1);
    return text === undefined ? [] : [truncateEnd(text, MAX_NAME_LENGTH) + suffix];
  };
  const locations = [call, terminator, ...instructions].map(
    (instruction): SourceLocation | undefined => instruction && findOwnLocation(module.getSourceLocations(instruction)),
  );
  const location = locations.find(Boolean);
  return {
    location: location ? `${truncateEnd(getBaseName(location.file), MAX_SUMMARY_LENGTH)}:${location.line}` : '',
    summary: formatSummary(call, otherCalls.length > 0 ? ' …' : '').concat(formatSummary(terminator)),
  };
}
