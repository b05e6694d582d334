import { createEstimate } from '../../../../../../shared/cost-estimate.ts';
import { LATENCIES } from '../../../analysis/machine-cost.ts';
import { canCallLibrary, type FastPathFinder } from './fast-path.ts';
import { canUseGlibc } from './glibc.ts';
import {
  BUFFER_COSTS,
  declareStreamGlobals,
  formatAdvance,
  formatBufferCheck,
  isStandardError,
  TEXT_STREAM_CHECK,
  type Direction,
  type StandardStream,
} from './stream-buffer.ts';

interface StreamOperation {
  direction: Direction;
  returnType: string;
  /** Without the stream, which is the last parameter. */
  parameters: string[];
  /** Follows `formatBufferCheck`. */
  body: string;
  /** Both exclude the `strlen` and `memcpy` that either way runs. */
  libraryInstructions: number;
  inlineInstructions: number;
}

const MEMCPY = 'void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)';

/** A `%length` of 0 wraps around and fails the check, since `fread` and `fwrite` then return 0. */
const formatTransfer = (to: string, from: string, extraByteCount = 0): string => `
  %total = add i64 %length, ${extraByteCount}
  %last = sub i64 %total, 1
  %fits = icmp ult i64 %last, %room
  br i1 %fits, label %transfer, label %general, LIKELY
transfer:
  call void @llvm.memcpy.p0.p0.i64(ptr ${to}, ptr ${from}, i64 %length, i1 false)${formatAdvance('%total')}`;

const GET_BYTE: StreamOperation = {
  direction: 'read',
  returnType: 'i32',
  parameters: [],
  libraryInstructions: 22,
  inlineInstructions: 1,
  body: `${formatAdvance('1')}
  %byte = load i8, ptr %cursor, align 1
  %code = zext i8 %byte to i32
  ret i32 %code`,
};

const PUT_BYTE: StreamOperation = {
  direction: 'write',
  returnType: 'i32',
  parameters: ['i32 %character'],
  libraryInstructions: 26,
  inlineInstructions: 1,
  body: `${formatAdvance('1')}
  %byte = trunc i32 %character to i8
  store i8 %byte, ptr %cursor, align 1
  %code = zext i8 %byte to i32
  ret i32 %code`,
};

/** glibc's product of `%size` and `%count` wraps around too. */
const READ_BLOCK: StreamOperation = {
  direction: 'read',
  returnType: 'i64',
  parameters: ['ptr %data', 'i64 %size', 'i64 %count'],
  libraryInstructions: 110,
  inlineInstructions: 4,
  body: `
  %length = mul i64 %size, %count${formatTransfer('%data', '%cursor')}
  ret i64 %count`,
};

const WRITE_BLOCK: StreamOperation = {
  ...READ_BLOCK,
  direction: 'write',
  inlineInstructions: 4 + BUFFER_COSTS.textCheck,
  body: `${TEXT_STREAM_CHECK}
  %length = mul i64 %size, %count${formatTransfer('%cursor', '%data')}
  ret i64 %count`,
};

const PUT_STRING: StreamOperation = {
  ...WRITE_BLOCK,
  returnType: 'i32',
  parameters: ['ptr %text'],
  body: `${TEXT_STREAM_CHECK}
  %length = call i64 @strlen(ptr %text)${formatTransfer('%cursor', '%text')}
  ret i32 1`,
};

const PUT_LINE: StreamOperation = {
  ...PUT_STRING,
  body: `${TEXT_STREAM_CHECK}
  %length = call i64 @strlen(ptr %text)${formatTransfer('%cursor', '%text', 1)}
  %newline = getelementptr i8, ptr %cursor, i64 %length
  store i8 10, ptr %newline, align 1
  %clamped = call i64 @llvm.umin.i64(i64 %total, i64 2147483647)
  %written = trunc i64 %clamped to i32
  ret i32 %written`,
};

const FUNCTIONS = new Map<string, [StreamOperation, StandardStream?]>([
  ['getc', [GET_BYTE]],
  ['fgetc', [GET_BYTE]],
  ['getchar', [GET_BYTE, '@stdin']],
  ['putc', [PUT_BYTE]],
  ['fputc', [PUT_BYTE]],
  ['putchar', [PUT_BYTE, '@stdout']],
  ['fread', [READ_BLOCK]],
  ['fwrite', [WRITE_BLOCK]],
  ['fputs', [PUT_STRING]],
  ['puts', [PUT_LINE, '@stdout']],
]);

export const findStdioFastPath: FastPathFinder = ({ module }, { name, argumentValues, count }) => {
  const [operation, standardStream] = FUNCTIONS.get(name.replace(/_unlocked$/, '')) ?? [];
  if (!operation || !canUseGlibc(module, standardStream && [standardStream])) return null;
  if (argumentValues.some(isStandardError)) return null;
  if (!canCallLibrary(module, ['@strlen'])) return null;
  const { direction, returnType, body } = operation;
  const parameters = [...operation.parameters, ...(standardStream ? [] : ['ptr %stream'])].join(', ');
  const inlineInstructions = BUFFER_COSTS.check + BUFFER_COSTS.advance + operation.inlineInstructions;
  return {
    code: 'inline-stdio',
    description: `An inline ${name} for a process with one thread`,
    helper: {
      name,
      returnType,
      parameters,
      mayBlock: true,
      declarations: [MEMCPY, 'i64 @strlen(ptr)', 'i64 @llvm.umin.i64(i64, i64)'],
      body: `${formatBufferCheck(direction, standardStream)}${body}
general:
  %result = call ${returnType} @${name}(${parameters})
  ret ${returnType} %result`,
    },
    estimate: createEstimate({
      removedInstructions: count * operation.libraryInstructions,
      addedInstructions: count * inlineInstructions,
      savedStallCycles: count * LATENCIES.libraryCall,
      codeGrowth: inlineInstructions,
    }),
    addGlobals: () => declareStreamGlobals(module, standardStream),
  };
};
