import fs from 'node:fs';
import type { MachineInstruction } from '../../../shared/assembly.ts';
import { toSymbolicInstructions, type AddressResolver } from '../../core/assembly/symbolic-text.ts';
import { groupBy } from '../../core/group-by.ts';
import { findPartitionPoint } from '../../core/partition-point.ts';
import { readSymbols, type ElfSymbol } from '../../platform/elf.ts';
import { disassembleBinary, findObjdump } from '../../toolchain/objdump.ts';
import { findSymbolizer, symbolizeAddresses } from '../../toolchain/symbolizer.ts';
import type { Binary } from '../samples/binaries.ts';

const MIN_ARRAY_OFFSET = -16;

/** Reads the functions of one ELF executable or shared library. */
export class Disassembler implements AddressResolver {
  readonly binary: Binary;
  readonly symbols: ElfSymbol[];
  readonly #signal: AbortSignal | undefined;

  constructor(binary: Binary, signal?: AbortSignal) {
    this.binary = binary;
    this.symbols = readSymbols(fs.readFileSync(binary.path));
    this.#signal = signal;
  }

  findSymbol(address: number): ElfSymbol | undefined {
    const symbol = this.symbols[findPartitionPoint(this.symbols, ({ start }) => start > address) - 1] as
      ElfSymbol | undefined;
    return symbol && address < symbol.end ? symbol : undefined;
  }

  getSymbol(address: number): string | null {
    const symbol = this.findSymbol(address);
    return symbol ? symbol.name + (address > symbol.start ? `+${address - symbol.start}` : '') : null;
  }

  getArrayBase(address: number): string | null {
    const next = this.symbols.at(findPartitionPoint(this.symbols, ({ start }) => start >= address));
    if (!next || next.isFunction || !this.isAbsoluteAddress(next.start)) return null;
    const offset = address - next.start;
    return offset < 0 && offset >= MIN_ARRAY_OFFSET ? `${next.name}${offset}` : null;
  }

  isAbsoluteAddress(value: number): boolean {
    const { segments } = this.binary;
    if (!segments[0]?.address) return false;
    const isInSegment = segments.some(({ address, fileSize }) => value >= address && value < address + fileSize);
    return isInSegment || this.findSymbol(value) !== undefined;
  }

  /** Returns the instructions of `range` with their inline stacks. */
  async readInstructions(range: { start: number; end: number }): Promise<MachineInstruction[]> {
    const signal = this.#signal;
    const rows = await disassembleBinary(await findObjdump({ signal }), this.binary.path, range, signal);
    const symbolizer = await findSymbolizer({ signal });
    const addresses = rows.map(({ address }) => address);
    const stacks = symbolizer ? await symbolizeAddresses(symbolizer, this.binary.path, addresses, signal) : [];
    return toSymbolicInstructions(rows, this).map((instruction, index) => {
      const frames = (stacks.at(index) ?? []).map(({ name, file, line, column }) => ({ name, file, line, column }));
      return { ...instruction, frames: frames.some(({ line }) => line > 0) ? frames : [] };
    });
  }

  /** Returns the instructions of every function, without inline stacks. Of several aliases, only one is listed. */
  async readAllFunctions(): Promise<{ name: string; instructions: MachineInstruction[] }[]> {
    const signal = this.#signal;
    const rows = await disassembleBinary(await findObjdump({ signal }), this.binary.path, undefined, signal);
    return Array.from(
      groupBy(rows, ({ address }) => this.findSymbol(address)),
      ([symbol, symbolRows]) => ({
        name: symbol?.isFunction ? symbol.name : '',
        instructions: toSymbolicInstructions(symbolRows, this).map((instruction) => ({ ...instruction, frames: [] })),
      }),
    ).filter(({ name }) => name !== '');
  }
}
