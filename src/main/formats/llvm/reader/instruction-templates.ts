import type { Block } from '../../../core/ir/block.ts';
import { Instruction } from '../../../core/ir/instruction.ts';
import type { Type } from '../../../core/ir/type.ts';
import { Constant, type Value } from '../../../core/ir/value.ts';
import * as C from './characters.ts';
import type { OperandReader } from './operands.ts';
import type { Opcode } from '../../../core/ir/opcode.ts';

/** The parse result of one line, without its local names. */
interface InstructionTemplate {
  /** The offset of the template's text in `#pool`. */
  start: number;
  length: number;
  op: Opcode;
  type: Type;
  flags: string;
  detail: unknown;
  /** The constant operands, and a placeholder of the same type for each local operand. */
  operands: Value[];
  isLocal: boolean[];
  targetCount: number;
  /** The next template with the same hash. */
  nextInBucket: InstructionTemplate | undefined;
}

const MAX_LINE_LENGTH = 1024;
const MAX_TEMPLATES = 1 << 16;

/**
 * About 90% of lines differ from an earlier line only in local names and attachments. The parser handles the first
 * occurrence, and later occurrences are instantiated from the cached template.
 */
export class InstructionTemplateCache {
  readonly #templates = new Map<number, InstructionTemplate>();
  /** The text of every template without local names, followed by the text of the current line. */
  #pool = Buffer.alloc(MAX_LINE_LENGTH * 64);
  #poolSize = 0;
  /** State of the current line: the start offset of each local name, and the end offset of the operation. */
  readonly #nameOffsets = new Int32Array(MAX_LINE_LENGTH);
  #length = 0;
  #nameCount = 0;
  #hash = 0;
  #end = -1;

  /** Builds the next instruction and appends its labels to `targets`. Returns null, reading nothing, on a miss. */
  instantiateTemplate(reader: OperandReader, targets: Block[]): Instruction | null {
    const { cursor, scope } = reader;
    // The `detail` of a phi references blocks, so phis cannot be cached.
    this.#end = cursor.text.startsWith('phi ', cursor.offset) ? -1 : this.#scanLine(cursor.text, cursor.offset);
    let template = this.#end < 0 ? undefined : this.#templates.get(this.#hash);
    while (template && !this.#matchesCurrentLine(template)) template = template.nextInBucket;
    if (!template) {
      reader.localNameOffsets = [];
      return null;
    }

    const operands = template.operands.slice();
    let nameIndex = 0;
    for (let i = 0; i < operands.length; i++) {
      if (!template.isLocal[i]) continue;
      cursor.offset = this.#nameOffsets[nameIndex++];
      operands[i] = scope.getValue(cursor.readName(), operands[i].type);
    }
    for (let i = 0; i < template.targetCount; i++) {
      cursor.offset = this.#nameOffsets[nameIndex++];
      targets.push(scope.getBlock(cursor.readName()));
    }
    cursor.offset = this.#end;
    const instruction = new Instruction(template.op, template.type, operands);
    instruction.flags = template.flags;
    instruction.detail = template.detail;
    return instruction;
  }

  /** Caches `instruction` after a miss in `instantiateTemplate`. The cursor must be at the end of the operation. */
  addTemplate({ cursor, localNameOffsets }: OperandReader, instruction: Instruction, targetCount: number): void {
    const { op, type, flags, detail, operands, role } = instruction;
    // The clauses of a landing pad follow on later lines.
    if (cursor.offset !== this.#end || op === 'phi' || op === 'landingpad' || role !== 'executable') return;
    const isLocal = operands.map((operand) => operand.kind !== 'constant');
    // The offsets differ if a scanned name was a type or part of a constant, or if the scan missed a local name.
    const areNameOffsetsEqual =
      localNameOffsets.length === this.#nameCount &&
      localNameOffsets.every((offset, i) => offset === this.#nameOffsets[i]);
    if (!areNameOffsetsEqual || this.#templates.size >= MAX_TEMPLATES) return;
    this.#templates.set(this.#hash, {
      start: this.#poolSize,
      length: this.#length,
      op,
      type,
      flags,
      detail,
      operands: operands.map((operand) => (operand.kind === 'constant' ? operand : new Constant(operand.type, ''))),
      isLocal,
      targetCount,
      nextInBucket: this.#templates.get(this.#hash),
    });
    this.#poolSize += this.#length;
    if (this.#poolSize + MAX_LINE_LENGTH > this.#pool.length)
      this.#pool = Buffer.concat([this.#pool], this.#pool.length * 2);
  }

  /** Returns the end offset of the operation at `start`, or -1 if it exceeds `MAX_LINE_LENGTH`. */
  #scanLine(line: string, start: number): number {
    const pool = this.#pool;
    const limit = Math.min(line.length - 2, start + MAX_LINE_LENGTH);
    let end = this.#poolSize;
    let nameCount = 0;
    let hash = 0;
    let isQuoted = false;
    for (let offset = start; offset < limit; offset++) {
      const character = line.charCodeAt(offset);
      const startsAttachments = character === C.COMMA && !isQuoted && line.charCodeAt(offset + 2) === C.BANG;
      if (character === C.NEWLINE || startsAttachments) {
        this.#length = end - this.#poolSize;
        this.#nameCount = nameCount;
        this.#hash = hash >> 2;
        return offset;
      }
      pool[end++] = character;
      hash = (Math.imul(hash, 31) + character) | 0;
      if (character === C.QUOTE) isQuoted = !isQuoted;
      if (character !== C.PERCENT || isQuoted || !isLocalNameStart(line, offset + 1)) continue;
      this.#nameOffsets[nameCount++] = offset + 1;
      while (offset + 1 < limit && C.isWordCharacter(line.charCodeAt(offset + 1))) offset++;
    }
    return -1;
  }

  #matchesCurrentLine({ start, length }: InstructionTemplate): boolean {
    if (length !== this.#length) return false;
    const pool = this.#pool;
    const lineStart = this.#poolSize;
    for (let i = 0; i < length; i++) if (pool[start + i] !== pool[lineStart + i]) return false;
    return true;
  }
}

/** A heuristic that `addTemplate` validates. Quoted names and clang's type names remain part of the template. */
function isLocalNameStart(line: string, offset: number): boolean {
  const first = line.charCodeAt(offset);
  if (C.isDigit(first)) return true;
  return (
    first !== C.QUOTE &&
    !line.startsWith('struct.', offset) &&
    !line.startsWith('class.', offset) &&
    !line.startsWith('union.', offset)
  );
}
