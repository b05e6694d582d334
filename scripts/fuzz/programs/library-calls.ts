// Calls of the C library that have inline fast paths. runner.cpp provides their buffers and streams.
import { emitMaskedValue, pickOperand } from './expressions.ts';
import type { FunctionBuilder } from './function-builder.ts';

const CTYPE_FUNCTIONS = ['isalpha', 'isspace', 'isalnum', 'ispunct', 'isgraph', 'tolower', 'toupper'];
/** As in runner.cpp. */
const BUFFER_BYTES = 256;

export const LIBRARY_DECLARATIONS = [
  'ptr @get_buffer(i32, i32) nounwind',
  'void @observe_buffer() nounwind',
  'ptr @get_stream(i32) nounwind',
  'i32 @bcmp(ptr, ptr, i64) nounwind willreturn memory(argmem: read)',
  'i32 @getc(ptr) nounwind',
  'i32 @putc(i32, ptr) nounwind',
  'i32 @fputs(ptr, ptr) nounwind',
  'i64 @fread(ptr, i64, i64, ptr) nounwind',
  'i64 @fwrite(ptr, i64, i64, ptr) nounwind',
  'i32 @fprintf(ptr, ptr, ...) nounwind',
  'i32 @snprintf(ptr, i64, ptr, ...) nounwind',
  'ptr @get_number_text(i32) nounwind',
  'i64 @strtol(ptr, ptr, i32) nounwind',
  'double @strtod(ptr, ptr) nounwind',
  'ptr @strchr(ptr, i32) nounwind willreturn memory(argmem: read)',
  ...CTYPE_FUNCTIONS.map((name) => `i32 @${name}(i32) nounwind willreturn memory(read)`),
];

/** Returns `length` bytes that end at an unmapped page. Only the buffer of side 0 is observed. */
const emitBuffer = (body: FunctionBuilder, side: 0 | 1, length: string | number): string =>
  body.emitValue(`call ptr @get_buffer(i32 ${side}, i32 ${length})`);

const emitSize = (body: FunctionBuilder, bytes: string): string => `i64 ${body.emitValue(`zext i32 ${bytes} to i64`)}`;

const emitString = (body: FunctionBuilder): string => body.emitValue(`call ptr @get_string(i32 ${pickOperand(body)})`);

/** The recorded sizes are random, and the actual ones fall on both sides of every inline range. */
function emitProbedMemoryOperation(body: FunctionBuilder): void {
  const { random, moduleBuilder } = body;
  const isRecord = random.nextBoolean(0.3);
  const bytes = emitMaskedValue(body, isRecord ? random.pickItem([0x78, 0xfc]) : random.pickItem([7, 31, 127]));
  const firstSize = isRecord ? 8 * random.nextInt(2, 8) : random.nextInt(1, random.pickItem([4, 16, 63]));
  const secondSize = firstSize + (isRecord ? 16 : random.nextInt(1, 2 * firstSize));
  const probe = `, !hotbench.probe ${moduleBuilder.addMetadata(`!{!"argument2", i64 5, i64 0, i64 ${firstSize}, i64 3, i64 ${secondSize}, i64 2}`)}`;
  const [size, to, from] = [emitSize(body, bytes), emitBuffer(body, 0, bytes), emitBuffer(body, 1, bytes)];
  const overlapping = body.emitValue(`getelementptr i8, ptr ${to}, i64 -3`);
  const operation = random.pickItem([
    `memcpy.p0.p0.i64(ptr ${to}, ptr ${from}`,
    `memcpy.p0.p0.i64(ptr ${to}, ptr ${from}`,
    `memmove.p0.p0.i64(ptr ${to}, ptr ${overlapping}`,
    `memset.p0.i64(ptr ${to}, i8 ${body.emitValue(`trunc i32 ${pickOperand(body)} to i8`)}`,
  ]);
  body.emitInstruction(`call void @llvm.${operation}, ${size}, i1 false)${probe}`);
  body.emitInstruction(
    `store i8 0, ptr ${emitBuffer(body, 0, body.emitValue(`or i32 ${emitMaskedValue(body, 63)}, 1`))}`,
  );
  const order = body.emitValue(
    `call i32 @${random.pickItem(['bcmp', 'memcmp'])}(ptr ${to}, ptr ${from}, ${size})${probe}`,
  );
  body.assignVariable(body.emitValue(`zext i1 ${body.emitValue(`icmp eq i32 ${order}, 0`)} to i32`));
  body.emitInstruction('call void @observe_buffer()');
}

function emitStreamCall(body: FunctionBuilder): void {
  const name = body.random.pickItem(['getc', 'putc', 'fputs', 'fread', 'fwrite']);
  const streamIndex = name === 'getc' || name === 'fread' ? 0 : body.random.pickItem([1, 1, 1, 2]);
  const stream = `ptr ${body.emitValue(`call ptr @get_stream(i32 ${streamIndex})`)}`;
  if (name === 'fread' || name === 'fwrite') {
    const sizes = [3, 7].map((mask) => emitSize(body, emitMaskedValue(body, mask))).join(', ');
    const count = body.emitValue(`call i64 @${name}(ptr ${emitBuffer(body, 0, 3 * 7)}, ${sizes}, ${stream})`);
    body.emitInstruction('call void @observe_buffer()');
    return body.assignVariable(body.emitValue(`trunc i64 ${count} to i32`));
  }
  const data = name === 'getc' ? '' : name === 'putc' ? `i32 ${pickOperand(body)}, ` : `ptr ${emitString(body)}, `;
  body.assignVariable(body.emitValue(`call i32 @${name}(${data}${stream})`));
}

function emitFormatCall(body: FunctionBuilder): void {
  const { random, moduleBuilder } = body;
  const pieces = random.generateArray(1, 4, () => {
    const integer = `%${random.pickItem(['', '', '0', '3', '04', '012', '-4'])}${random.pickItem(['', '', 'l'])}`;
    return random.pickItem([
      'a',
      ', ',
      '%%',
      '%s',
      '%c',
      '%f',
      '%7.2f',
      '%.0f',
      '%g',
      ...['d', 'd', 'u', 'x', 'X'].map((end) => integer + end),
    ]);
  });
  const values = pieces
    .filter((piece) => /^%[^%]/.test(piece))
    .map((piece) => {
      if (piece === '%s') return `, ptr ${emitString(body)}`;
      if (/[fg]$/.test(piece)) {
        const whole = body.emitValue(`sitofp i32 ${pickOperand(body)} to double`);
        return `, double ${body.emitValue(`fdiv double ${whole}, ${random.pickItem(['1.0', '8.0', '1000.0'])}`)}`;
      }
      if (!piece.includes('l')) return `, i32 ${pickOperand(body)}`;
      return `, i64 ${body.emitValue(`shl i64 ${body.emitValue(`sext i32 ${pickOperand(body)} to i64`)}, ${random.pickItem([0, 32])}`)}`;
    });
  const text = pieces.join('');
  const formatArguments = `ptr ${moduleBuilder.addGlobal(`constant [${text.length + 1} x i8] c"${text}\\00"`)}${values.join('')}`;
  const capacity = emitMaskedValue(body, random.pickItem([15, BUFFER_BYTES / 2 - 1]));
  const call = random.nextBoolean(0.5)
    ? `(ptr, i64, ptr, ...) @snprintf(ptr ${emitBuffer(body, 0, capacity)}, ${emitSize(body, capacity)}`
    : `(ptr, ptr, ...) @fprintf(ptr ${body.emitValue(`call ptr @get_stream(i32 ${random.pickItem([1, 1, 2])})`)}`;
  body.assignVariable(body.emitValue(`call i32 ${call}, ${formatArguments})`));
  body.emitInstruction('call void @observe_buffer()');
}

function emitNumberParsing(body: FunctionBuilder): void {
  const text = body.emitValue(`call ptr @get_number_text(i32 ${pickOperand(body)})`);
  const endSlot = body.moduleBuilder.addGlobal('global ptr null');
  const bits = body.random.nextBoolean(0.5)
    ? body.emitValue(`call i64 @strtol(ptr ${text}, ptr ${endSlot}, i32 10)`)
    : body.emitValue(`bitcast double ${body.emitValue(`call double @strtod(ptr ${text}, ptr ${endSlot})`)} to i64`);
  const point = body.emitValue(`call ptr @strchr(ptr ${body.emitValue(`load ptr, ptr ${endSlot}`)}, i32 46)`);
  const offsets = [`load ptr, ptr ${endSlot}`, `freeze ptr ${point}`].map((pointer) =>
    body.emitValue(`and i64 ${body.emitValue(`ptrtoint ptr ${body.emitValue(pointer)} to i64`)}, 255`),
  );
  for (const value of [bits, body.emitValue(`lshr i64 ${bits}, 32`), ...offsets])
    body.emitInstruction(`call void @observe(i32 ${body.emitValue(`trunc i64 ${value} to i32`)})`);
}

function emitCtypeCall(body: FunctionBuilder): void {
  const name = body.random.pickItem(CTYPE_FUNCTIONS);
  const character = body.emitValue(`sub i32 ${emitMaskedValue(body, name.startsWith('to') ? 511 : 255)}, 1`);
  body.assignVariable(body.emitValue(`call i32 @${name}(i32 ${character})`));
}

export function emitLibraryCall(body: FunctionBuilder): void {
  const otherEmitters = [emitStreamCall, emitFormatCall, emitNumberParsing, emitCtypeCall];
  (body.random.nextBoolean(0.35) ? emitProbedMemoryOperation : body.random.pickItem(otherEmitters))(body);
}
