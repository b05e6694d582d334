import { createHash } from 'node:crypto';
import fs from 'node:fs';

const ELF_MAGIC = '\x7fELF';
const PT_LOAD = 1;
const STT_OBJECT = 1;
const STT_FUNC = 2;
const SHT_NOBITS = 8;
const SHF_ALLOC = 2;
const SHF_EXECINSTR = 4;
const BUILD_ID_NOTE_HEADER_BYTES = 16;

export interface ElfSummary {
  /** Digest of the sections that are loaded at run time, so that stripping does not change it. */
  loadedDigest: string;
  codeBytes: number;
  hasSymbolTable: boolean;
  hasDebugInfo: boolean;
  buildId: string | null;
}

export function isElfFile(file: string): boolean {
  const magic = Buffer.alloc(ELF_MAGIC.length);
  const descriptor = fs.openSync(file, 'r');
  try {
    fs.readSync(descriptor, magic);
  } finally {
    fs.closeSync(descriptor);
  }
  return magic.toString('latin1') === ELF_MAGIC;
}

/** Summarizes a little-endian ELF file. Returns null for any other content. */
export function summarizeElf(bytes: Buffer): ElfSummary | null {
  const sections = readSections(bytes);
  if (!sections) return null;
  const digest = createHash('sha1');
  let codeBytes = 0;
  for (const { name, flags, content } of sections) {
    // rustc's .debug_gdb_scripts is loaded, yet stripped with the debug information.
    if (flags & SHF_ALLOC && !name.startsWith('.debug_')) digest.update(content);
    if (flags & SHF_EXECINSTR) codeBytes += content.length;
  }
  const findSection = (name: string): ElfSection | undefined => sections.find((section) => section.name === name);
  return {
    loadedDigest: digest.digest('hex'),
    codeBytes,
    hasSymbolTable: findSection('.symtab') !== undefined,
    hasDebugInfo: findSection('.debug_info') !== undefined,
    buildId: findSection('.note.gnu.build-id')?.content.toString('hex', BUILD_ID_NOTE_HEADER_BYTES) ?? null,
  };
}

/** Returns '' unless `file` is an ELF file. */
export function readLoadedDigest(file: string): string {
  return summarizeElf(fs.readFileSync(file))?.loadedDigest ?? '';
}

export interface ElfSegment {
  fileOffset: number;
  fileSize: number;
  address: number;
}

/** Returns the loadable segments of a file that `summarizeElf` accepts. */
export function readLoadSegments(bytes: Buffer): ElfSegment[] {
  const wordBytes = bytes[4] === 2 ? 8 : 4;
  const readWord = (offset: number): number => bytes.readUIntLE(offset, Math.min(wordBytes, 6));
  const tableOffset = readWord(24 + wordBytes);
  const [entryBytes, entryCount] = [30, 32].map((offset) => bytes.readUInt16LE(offset + 3 * wordBytes));
  return Array.from({ length: entryCount }, (_, index) => tableOffset + index * entryBytes)
    .filter((offset) => offset + 5 * wordBytes <= bytes.length && bytes.readUInt32LE(offset) === PT_LOAD)
    .map((offset) => {
      const [fileOffset, address, fileSize] = [1, 2, 4].map((word) => readWord(offset + word * wordBytes));
      return { fileOffset, fileSize, address };
    });
}

/** Returns the address ranges of the stubs for calls into shared libraries, which have no symbols. */
export function readPltRanges(bytes: Buffer): { start: number; end: number }[] {
  return (readSections(bytes) ?? [])
    .filter(({ name }) => /^\.i?plt\b/.test(name))
    .map(({ address, content }) => ({ start: address, end: address + content.length }));
}

export interface ElfSymbol {
  name: string;
  start: number;
  end: number;
  isFunction: boolean;
}

/** Returns the defined functions and variables that have a size, by ascending address. */
export function readSymbols(bytes: Buffer): ElfSymbol[] {
  const sections = readSections(bytes) ?? [];
  const getContent = (name: string): Buffer | undefined => sections.find((section) => section.name === name)?.content;
  const [table, names] = (getContent('.symtab') ? ['.symtab', '.strtab'] : ['.dynsym', '.dynstr']).map(getContent);
  const layout =
    bytes[4] === 2
      ? { entryBytes: 24, info: 4, value: 8, size: 16, valueBytes: 6 }
      : { entryBytes: 16, info: 12, value: 4, size: 8, valueBytes: 4 };
  const symbols: ElfSymbol[] = [];
  for (let offset = 0; table && names && offset + layout.entryBytes <= table.length; offset += layout.entryBytes) {
    const type = table[offset + layout.info] & 0xf;
    const isDefined = table.readUInt16LE(offset + layout.info + 2) !== 0;
    const [start, size] = [layout.value, layout.size].map((field) =>
      table.readUIntLE(offset + field, layout.valueBytes),
    );
    if (!isDefined || size === 0 || (type !== STT_FUNC && type !== STT_OBJECT)) continue;
    const nameOffset = table.readUInt32LE(offset);
    const name = names.toString('utf8', nameOffset, names.indexOf(0, nameOffset));
    symbols.push({ name, start, end: start + size, isFunction: type === STT_FUNC });
  }
  return symbols.sort((a, b) => a.start - b.start);
}

interface ElfSection {
  address: number;
  name: string;
  flags: number;
  content: Buffer;
}

function readSections(bytes: Buffer): ElfSection[] | null {
  if (bytes.length < 64 || bytes.toString('latin1', 0, 4) !== ELF_MAGIC || bytes[5] !== 1) return null;
  const wordBytes = bytes[4] === 2 ? 8 : 4;
  const readWord = (offset: number): number => bytes.readUIntLE(offset, Math.min(wordBytes, 6));
  const tableOffset = readWord(24 + 2 * wordBytes);
  const [entryBytes, entryCount, namesIndex] = [34, 36, 38].map((offset) => bytes.readUInt16LE(offset + 3 * wordBytes));
  const isTableValid = entryBytes === 16 + 6 * wordBytes && tableOffset + entryCount * entryBytes <= bytes.length;
  if (!isTableValid || namesIndex >= entryCount) return null;
  const headers = Array.from({ length: entryCount }, (_, index) => {
    const offset = tableOffset + index * entryBytes;
    const start = readWord(offset + 8 + 2 * wordBytes);
    const size = bytes.readUInt32LE(offset + 4) === SHT_NOBITS ? 0 : readWord(offset + 8 + 3 * wordBytes);
    const content = bytes.subarray(start, start + size);
    const address = readWord(offset + 8 + wordBytes);
    return { address, nameOffset: bytes.readUInt32LE(offset), flags: bytes.readUInt32LE(offset + 8), content };
  });
  const names = headers[namesIndex].content;
  return headers.map(({ nameOffset, ...section }) => {
    return { name: names.toString('latin1', nameOffset, names.indexOf(0, nameOffset)), ...section };
  });
}
