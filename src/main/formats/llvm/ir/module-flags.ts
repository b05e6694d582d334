import { makeTuple, type MetadataTable } from './metadata.ts';

export const MODULE_FLAGS = '!llvm.module.flags';

/** Returns the reference of the flag `name`, a tuple of merge behavior, name and value. */
export function getModuleFlag(metadata: MetadataTable, name: string): string | null {
  return metadata.get(MODULE_FLAGS)?.operands.find((flag) => metadata.get(flag)?.operands[1] === `!"${name}"`) ?? null;
}

/** Adds or replaces the flag `name`, or removes it if `flag` is null. */
export function setModuleFlag(metadata: MetadataTable, name: string, flag: string | null): void {
  const previousFlag = getModuleFlag(metadata, name);
  const otherFlags = metadata.get(MODULE_FLAGS)?.operands.filter((reference) => reference !== previousFlag);
  if (flag || otherFlags)
    metadata.defineNode(MODULE_FLAGS, makeTuple([...(otherFlags ?? []), ...(flag ? [flag] : [])]));
}
