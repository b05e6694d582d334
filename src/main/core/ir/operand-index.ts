/** A shorter operand list is searched linearly. */
const MIN_INDEXED_LENGTH = 256;
/** Building an index costs about as much as this many linear searches. */
const MIN_SEARCH_COUNT = 32;

interface OperandIndex {
  searchCount: number;
  /** May also list indexes that held the value earlier. Null until `searchCount` reaches `MIN_SEARCH_COUNT`. */
  indexesByValue: Map<object, number[]> | null;
}

/** Without an index, replacing each input of a wide phi in turn would take quadratic time. */
const operandIndexes = new WeakMap<readonly object[], OperandIndex>();

/** Returns the ascending indexes of `value` in `operands`. */
export function findIndexes(operands: readonly object[], value: object): number[] {
  const indexesByValue = operands.length < MIN_INDEXED_LENGTH ? null : getIndexesByValue(operands);
  if (indexesByValue)
    return [...new Set(indexesByValue.get(value))].filter((index) => operands[index] === value).sort((a, b) => a - b);
  const indexes: number[] = [];
  for (let index = 0; index < operands.length; index++) if (operands[index] === value) indexes.push(index);
  return indexes;
}

/** Must be called when `value` is stored at `index`. */
export function updateOperandIndex(operands: readonly object[], index: number, value: object): void {
  const indexesByValue = operands.length < MIN_INDEXED_LENGTH ? null : operandIndexes.get(operands)?.indexesByValue;
  if (indexesByValue) addIndex(indexesByValue, value, index);
}

/** Must be called before any other change to `operands`. */
export function invalidateOperandIndex(operands: readonly object[]): void {
  if (operands.length >= MIN_INDEXED_LENGTH) operandIndexes.delete(operands);
}

function getIndexesByValue(operands: readonly object[]): OperandIndex['indexesByValue'] {
  const operandIndex = operandIndexes.get(operands) ?? { searchCount: 0, indexesByValue: null };
  operandIndexes.set(operands, operandIndex);
  if (++operandIndex.searchCount === MIN_SEARCH_COUNT) {
    const indexesByValue = (operandIndex.indexesByValue = new Map());
    operands.forEach((value, index) => addIndex(indexesByValue, value, index));
  }
  return operandIndex.indexesByValue;
}

function addIndex(indexesByValue: Map<object, number[]>, value: object, index: number): void {
  if (!indexesByValue.get(value)?.push(index)) indexesByValue.set(value, [index]);
}
