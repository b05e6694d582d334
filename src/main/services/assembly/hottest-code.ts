import type { AnnotatedInstruction, FunctionAnnotation } from '../../../shared/assembly.ts';
import { formatInlineStack } from '../../core/assembly/format-annotation.ts';
import { alignOperands } from '../../core/assembly/symbolic-text.ts';
import { rankFunctionCosts } from '../../core/samples/function-costs.ts';
import type { SampleSelection } from '../../core/samples/select.ts';
import type { AssemblyExcerpt, ExcerptRow } from '../../report/assembly.ts';
import { shortenSymbols } from '../function-names.ts';
import type { TaskContext } from '../task-context.ts';
import { annotateFunction, type AnnotateRequest } from './annotate.ts';
import { removeNameSuffix } from './profile-names.ts';

const MAX_FUNCTIONS = 3;
/** Some of the hottest functions have no assembly, such as the kernel's. */
const MAX_ATTEMPTS = 8;
const MAX_HOT_INSTRUCTIONS = 8;
const MIN_INSTRUCTION_FRACTION = 0.02;
/** A timer sample usually lands after the slow instruction, so more context precedes it. */
const CONTEXT_LENGTHS = { before: 4, after: 2 };

/** Returns the hottest instructions of the functions with the most self time, as far as their binaries are found. */
export async function extractHottestAssembly(
  selection: SampleSelection,
  locateBinary: AnnotateRequest['locateBinary'],
  context: TaskContext,
): Promise<AssemblyExcerpt[]> {
  const costs = rankFunctionCosts(selection).filter(({ self }) => self > 0);
  const excerpts: AssemblyExcerpt[] = [];
  for (const name of new Set(costs.slice(0, MAX_ATTEMPTS).map((cost) => removeNameSuffix(cost.name)))) {
    if (excerpts.length === MAX_FUNCTIONS) break;
    const annotation = await annotateFunction(selection, { name, locateBinary, maxSymbols: 1 }, context);
    if (annotation.symbols.at(0)?.weight) excerpts.push(createExcerpt(annotation));
  }
  return excerpts;
}

function createExcerpt({
  symbols: [{ name, weight, instructions }],
  profileWeight,
}: FunctionAnnotation): AssemblyExcerpt {
  const hotIndexes = [...instructions.keys()]
    .sort((a, b) => instructions[b].weight - instructions[a].weight)
    .filter((index, rank) => rank === 0 || instructions[index].weight >= weight * MIN_INSTRUCTION_FRACTION)
    .slice(0, MAX_HOT_INSTRUCTIONS);
  const isShown = (index: number): boolean =>
    hotIndexes.some(
      (hotIndex) => index >= hotIndex - CONTEXT_LENGTHS.before && index <= hotIndex + CONTEXT_LENGTHS.after,
    );
  const toRow = ({ label, text, frames, weight: rowWeight }: AnnotatedInstruction): ExcerptRow => ({
    fraction: rowWeight / weight,
    label,
    code: alignOperands(shortenSymbols(text)),
    location: formatInlineStack(frames, shortenSymbols),
  });
  const ranges: ExcerptRow[][] = [];
  instructions.forEach((instruction, index) => {
    if (!isShown(index)) return;
    if (index === 0 || !isShown(index - 1)) ranges.push([]);
    ranges.at(-1)?.push(toRow(instruction));
  });
  return {
    name: shortenSymbols(name),
    fraction: weight / profileWeight,
    instructionCount: instructions.length,
    ranges,
  };
}
