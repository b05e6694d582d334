import type { AnnotatedSymbol, FunctionAnnotation, InlineFrame } from '../../../shared/assembly.ts';
import { getBaseName } from '../samples/profile.ts';
import { alignOperands } from './symbolic-text.ts';

export interface AnnotationFormatters {
  readLine(location: { file: string; line: number }): string | null;
  /** Demangles the symbols in `text`. */
  shortenSymbols(text: string): string;
}

/** Returns the lines of `annotate`: a summary, the sampled source lines, and each symbol's assembly. */
export function formatAnnotation(annotation: FunctionAnnotation, formatters: AnnotationFormatters): string[] {
  const { name, event, profileWeight, selfWeight, inlinedWeight, lines, symbols } = annotation;
  const functionWeight = selfWeight + inlinedWeight;
  const formatPercent = (weight: number, whole = functionWeight): string =>
    weight === 0 ? '' : `${((100 * weight) / whole).toFixed(2)}%`;
  const unit = event.unit === 'events' ? event.name : event.unit;
  const output = [
    `${formatters.shortenSymbols(name)}: ${functionWeight.toLocaleString('en-US')} ${unit}, ` +
      `${formatPercent(functionWeight, profileWeight) || '0%'} of the profile` +
      (inlinedWeight > 0 ? `; ${formatPercent(inlinedWeight)} of that is in copies inlined into its callers` : ''),
  ];
  if (lines.length > 0) {
    const locations = lines.map(formatLocation);
    const width = locations.reduce((maxWidth, { length }) => Math.max(maxWidth, length), 0);
    output.push('', '   self    total  line');
    lines.forEach((line, index) => {
      const percentages = [line.self, line.total].map((weight) => formatPercent(weight).padStart(7)).join('  ');
      output.push(`${percentages}  ${locations[index].padEnd(width)}  ${formatters.readLine(line)?.trim() ?? ''}`);
    });
    const missingWeight = lines.reduce((rest, { self }) => rest - self, functionWeight);
    if (missingWeight > 0) output.push(`${formatPercent(missingWeight).padStart(7)}           (no line)`);
  }
  const assembly = symbols.flatMap((symbol) => formatSymbol(symbol, formatPercent, formatters));
  return output.concat(assembly).map((line) => line.trimEnd());
}

function formatSymbol(
  { name, binary, isInlinedCopy, instructions }: AnnotatedSymbol,
  formatPercent: (weight: number) => string,
  { readLine, shortenSymbols }: AnnotationFormatters,
): string[] {
  const output = ['', `${isInlinedCopy ? 'Inlined into ' : ''}${shortenSymbols(name)} (${binary})`];
  let previousStack = '';
  for (const { address, label, text, frames, weight } of instructions) {
    if (label) output.push(`${' '.repeat(9)}${label}:`);
    const innermostFrame = frames.at(-1);
    const stack = formatInlineStack(frames, shortenSymbols);
    if (innermostFrame?.line && stack !== previousStack) {
      output.push(`${' '.repeat(11)}; ${stack}  ${readLine(innermostFrame)?.trim() ?? ''}`);
    }
    previousStack = stack;
    const code = alignOperands(shortenSymbols(text));
    output.push(`${formatPercent(weight).padStart(7)}    ${address?.toString(16)}  ${code}`);
  }
  return output;
}

function formatLocation({ file, line }: { file: string; line: number }): string {
  return `${getBaseName(file)}:${line}`;
}

/** Such as `main.c:11 > mix at hash.h:4`. */
export function formatInlineStack(frames: readonly InlineFrame[], formatName: (name: string) => string): string {
  return frames
    .map((frame, depth) => (depth > 0 && frame.name ? `${formatName(frame.name)} at ` : '') + formatLocation(frame))
    .join(' > ');
}
