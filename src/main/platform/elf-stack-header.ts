import { InputError } from '../core/errors.ts';

const PT_NOTE = 4;
const PT_GNU_STACK = 0x6474e551;
const HEADER_BYTES = 56;
const ALIGNMENT_OFFSET = 48;
const SPARE_ALIGNMENT = 2;

/** An empty note. No other has its alignment, so the linker gives it a program header of its own. */
export const SPARE_HEADER_ASSEMBLY = `.section .note.spare,"aR",%note
.balign ${SPARE_ALIGNMENT}
.long 0, 0, 0
.section .note.GNU-stack,"",%progbits
`;

/**
 * Copies the `PT_GNU_STACK` header of `original` over the spare header of `rewritten`, both 64-bit ELF files.
 * Without that header, glibc makes stacks executable.
 */
export function restoreStackHeader(rewritten: Buffer, original: Buffer): Buffer {
  const stackHeader = listProgramHeaders(original).find((header) => header.readUInt32LE() === PT_GNU_STACK);
  const spareHeader = listProgramHeaders(rewritten).find(
    (header) => header.readUInt32LE() === PT_NOTE && header.readUInt32LE(ALIGNMENT_OFFSET) === SPARE_ALIGNMENT,
  );
  if (!stackHeader || !spareHeader) {
    const hint = 'Build it without the option bolt.';
    throw new InputError({ cause: 'the binary has no free program header for its stack permissions', hint });
  }
  stackHeader.copy(spareHeader);
  return rewritten;
}

function listProgramHeaders(bytes: Buffer): Buffer[] {
  const tableOffset = Number(bytes.readBigUInt64LE(32));
  return Array.from({ length: bytes.readUInt16LE(56) }, (_, index) =>
    bytes.subarray(tableOffset + index * HEADER_BYTES, tableOffset + (index + 1) * HEADER_BYTES),
  );
}
