/** A source key is `NAME(id 0xHEX)@OFFSET` plus flags. `NAME` may contain any punctuation, so parse from the end. */

export function getFunctionName(key: string): string {
  return key.slice(0, key.lastIndexOf('@')).replace(/\(id 0x[0-9a-f]+\)$/, '');
}

/** Returns the part of `key` after `@`: the bytecode offset and its flags. */
export function getOffsetWithFlags(key: string): string {
  return key.slice(key.lastIndexOf('@') + 1);
}

export function getBytecodeOffset(key: string): number {
  return parseInt(getOffsetWithFlags(key));
}

/** Whether `key` is a prologue or function entry. Both have the same offset as the first block of the body. */
export function isFunctionEntry(key: string): boolean {
  return /[pen]$/.test(key);
}

export function isResumedAsync(key: string): boolean {
  return getOffsetWithFlags(key).includes('ra');
}

/** Orders function entries first, then by bytecode offset. */
export function compareKeys(a: string, b: string): number {
  const offsetOrder =
    Number(isFunctionEntry(b)) - Number(isFunctionEntry(a)) || getBytecodeOffset(a) - getBytecodeOffset(b);
  return offsetOrder || Number(a > b) - Number(a < b);
}
