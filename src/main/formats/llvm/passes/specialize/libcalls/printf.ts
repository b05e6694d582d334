import { createEstimate } from '../../../../../../shared/cost-estimate.ts';
import { hasGlobal } from '../../../ir/declarations.ts';
import type { LlvmModule } from '../../../module.ts';
import type { HelperFunction } from '../helper-functions.ts';
import { canCallLibrary, type FastPathFinder } from './fast-path.ts';
import { NUMBER_HELPERS } from './format-numbers.ts';
import { getPieceCode, PIECE_DECLARATIONS } from './format-pieces.ts';
import { parseFormatString, type PieceCode } from './format-string.ts';
import { canUseGlibc } from './glibc.ts';
import {
  BUFFER_COSTS,
  declareStreamGlobals,
  formatAdvance,
  formatBufferCheck,
  isStandardError,
  TEXT_STREAM_CHECK,
} from './stream-buffer.ts';

/** The parameters before the format. Each output is `%stream`, the array `%cursor`, or else standard output. */
const LEADING_PARAMETERS = new Map([
  ['printf', []],
  ['fprintf', ['ptr %stream']],
  ['sprintf', ['ptr %cursor']],
  ['snprintf', ['ptr %cursor', 'i64 %capacity']],
  ['__printf_chk', ['i32 %level']],
  ['__fprintf_chk', ['ptr %stream', 'i32 %level']],
  ['__sprintf_chk', ['ptr %cursor', 'i32 %level', 'i64 %object.size']],
  ['__snprintf_chk', ['ptr %cursor', 'i64 %capacity', 'i32 %level', 'i64 %object.size']],
]);

/** With these, a program changes what a conversion means. */
const REGISTRATION_FUNCTIONS = ['function', 'specifier', 'modifier'].map((kind) => `@register_printf_${kind}`);
const MAX_PIECE_COUNT = 24;
/** The instructions that the library executes whatever the format is. */
const SETUP_INSTRUCTIONS = 260;
const INT_MAX = 2 ** 31 - 1;

export const findPrintfFastPath: FastPathFinder = ({ module }, { name, argumentValues, count }) => {
  const leadingParameters = LEADING_PARAMETERS.get(name);
  const format = leadingParameters && argumentValues.at(leadingParameters.length);
  if (!format || !canExpandFormats(module) || isStandardError(argumentValues[0])) return null;
  const pieces = parseFormatString(module, format)?.map(getPieceCode);
  if (!pieces || pieces.length > MAX_PIECE_COUNT) return null;
  const isStream = !leadingParameters.includes('ptr %cursor');
  const standardStream = isStream && !leadingParameters.includes('ptr %stream') ? '@stdout' : undefined;
  const checkInstructions = 4 + (isStream ? BUFFER_COSTS.check + BUFFER_COSTS.textCheck + BUFFER_COSTS.advance : 0);
  const sumPieces = (getCost: (piece: PieceCode) => number): number =>
    pieces.reduce((sum, piece) => sum + getCost(piece), 0);
  const prologue = isStream ? formatBufferCheck('write', standardStream) + TEXT_STREAM_CHECK : '\nentry:';
  return {
    code: 'expanded-format',
    description: `Expanding the format of ${name}`,
    helper: createHelper(name, leadingParameters, pieces, { prologue, isStream }),
    estimate: createEstimate({
      removedInstructions: count * (SETUP_INSTRUCTIONS + sumPieces((piece) => piece.libraryInstructions)),
      addedInstructions: count * (checkInstructions + sumPieces((piece) => piece.inlineInstructions)),
      codeGrowth: checkInstructions + sumPieces((piece) => piece.codeGrowth),
    }),
    addGlobals: isStream ? () => declareStreamGlobals(module, standardStream) : undefined,
  };
};

function canExpandFormats(module: LlvmModule): boolean {
  return (
    canUseGlibc(module, ['@stdout']) &&
    !REGISTRATION_FUNCTIONS.some((symbol) => hasGlobal(module, symbol)) &&
    canCallLibrary(module, ['@strlen', '@nl_langinfo'])
  );
}

/** Measures the whole output first, and writes nothing unless it fits. The library truncates, flushes or aborts. */
function createHelper(
  name: string,
  leadingParameters: readonly string[],
  pieces: readonly PieceCode[],
  { prologue, isStream }: { prologue: string; isStream: boolean },
): HelperFunction {
  const fixedParameters = [...leadingParameters, 'ptr %format'];
  const valueParameters = pieces.flatMap(({ argumentType }, id) =>
    argumentType ? `${argumentType} %value.${id}` : [],
  );
  const parameters = [...fixedParameters, ...valueParameters].join(', ');
  const total = `%offset.${pieces.length}`;
  const [hasCapacity, hasObjectSize] = ['%capacity', '%object.size'].map((value) => parameters.includes(value));
  const conditions = [
    `ule i64 ${total}, ${INT_MAX}`,
    ...(isStream ? [`ule i64 ${total}, %room`] : []),
    ...(hasCapacity ? [`ult i64 ${total}, %capacity`] : []),
    ...(hasObjectSize ? [hasCapacity ? 'ule i64 %capacity, %object.size' : `ult i64 ${total}, %object.size`] : []),
  ];
  const measurements = pieces.map(
    ({ measure }, id) => `${measure}\n  %offset.${id + 1} = add i64 ${id === 0 ? 0 : `%offset.${id}`}, %length.${id}`,
  );
  const guards = conditions.map(
    (condition, index) => `
  %fits.${index} = icmp ${condition}
  br i1 %fits.${index}, label %fitting.${index}, label %general, LIKELY
fitting.${index}:`,
  );
  const writes = pieces.map(
    ({ write }, id) =>
      `\n  %output.${id} = getelementptr i8, ptr %cursor, i64 ${id === 0 ? 0 : `%offset.${id}`}${write}`,
  );
  const terminator = `\n  %end = getelementptr i8, ptr %cursor, i64 ${total}\n  store i8 0, ptr %end, align 1`;
  const fixedTypes = fixedParameters.map((parameter) => parameter.split(' ')[0]).join(', ');
  return {
    name: [name, ...pieces.map(({ key }) => key)].join('.'),
    returnType: 'i32',
    parameters,
    mayBlock: isStream,
    declarations: PIECE_DECLARATIONS,
    helpers: NUMBER_HELPERS,
    body: `${[prologue, ...measurements, ...guards, ...writes].join('')}${isStream ? formatAdvance(total) : terminator}
  %written = trunc i64 ${total} to i32
  ret i32 %written
general:
  %result = call i32 (${fixedTypes}, ...) @${name}(${parameters})
  ret i32 %result`,
  };
}
