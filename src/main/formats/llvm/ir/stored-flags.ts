import { makeTuple, parseStringOperand, type MetadataTable } from './metadata.ts';
import { encodeString } from './names.ts';

/** One tuple of compiler flags for each translation unit: `llvm-link` concatenates the operands. */
const STORED_FLAGS = '!hotbench.flags';

export function getStoredFlags(metadata: MetadataTable): string[][] {
  const units = metadata.get(STORED_FLAGS)?.operands ?? [];
  return units.map((unit) => metadata.get(unit)?.operands.map(parseStringOperand) ?? []);
}

export function setStoredFlags(metadata: MetadataTable, flags: readonly string[]): void {
  const unit = metadata.add(makeTuple(flags.map((flag) => `!"${encodeString(flag)}"`)));
  metadata.defineNode(STORED_FLAGS, makeTuple([unit]));
}
