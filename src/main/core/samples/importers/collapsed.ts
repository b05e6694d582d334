import { detachString } from '../builder.ts';
import { NONE } from '../profile.ts';
import type { LineImporter } from './importer.ts';

const WEIGHT = /^\d{1,20}(\.\d+)?(e-\d+)?$/;
const COMMENT = /^(#|\/\/)(\s|$)/;

function splitLine(line: string): { stack: string; weight: number } | null {
  const text = line.trim();
  const separator = Math.max(text.lastIndexOf(' '), text.lastIndexOf('\t'));
  const weight = text.slice(separator + 1);
  if (separator <= 0 || !WEIGHT.test(weight) || COMMENT.test(text)) return null;
  return { stack: text.slice(0, separator).trimEnd(), weight: Number(weight) };
}

/** Lines of `root;caller;leaf WEIGHT`. */
export const COLLAPSED_IMPORTER: LineImporter = {
  name: 'collapsed stacks',

  detect(text) {
    const lines = text.split('\n').filter((line) => line.trim() !== '' && !COMMENT.test(line));
    const stacks = lines.flatMap((line) => splitLine(line)?.stack ?? []);
    // Other formats also end lines in a number, so require nested frames or that every line is a stack.
    if (stacks.some((stack) => /[^\s;];[^\s;]/.test(stack))) return !text.includes('\0');
    return stacks.length > 0 && stacks.length === lines.length;
  },

  createParser({ builder }) {
    const event = builder.addEvent({ name: 'samples', unit: 'samples' });
    const thread = builder.addThread();
    const frames = new Map<string, number>();
    return {
      parseLine(line) {
        const sample = splitLine(line);
        if (!sample) return line.trim() === '' || COMMENT.test(line);
        let stack = NONE;
        for (const name of sample.stack.split(';')) {
          let frame = frames.get(name);
          if (frame === undefined) frames.set(detachString(name), (frame = builder.addFrame({ name })));
          stack = builder.addStack(stack, frame);
        }
        builder.addSample(stack, thread, event, sample.weight);
        return true;
      },
    };
  },
};
