import { isOnlyComparedWithZero } from '../../../analysis/sign-uses.ts';
import { getUnsignedValue } from '../../../ir/constants.ts';
import { getTargetInfo } from '../../../ir/target-info.ts';
import { getFunctionAttributes } from '../../../transform/function-attributes.ts';
import type { HelperFunction } from '../helper-functions.ts';
import type { SpecializationState } from '../state.ts';
import { canCallLibrary, type FastPathFinder, type LibraryCall } from './fast-path.ts';
import { getSizeProfile } from './size-profile.ts';
import { getMaxSize, planSizeRanges, type OperationCosts, type SizeRange } from './size-ranges.ts';
import { findWordCopyFastPath } from './word-copy.ts';

/** One access of a size range. `id` is unique in the helper, and `%a.ID` and `%b.ID` are its addresses. */
interface Access {
  id: string;
  width: number;
}

interface MemoryOperation extends Pick<HelperFunction, 'returnType' | 'parameters'> {
  costs: OperationCosts;
  /** Returns the lines that do the operation and return. */
  formatAccesses(accesses: Access[]): string[];
}

/** Targets with fast unaligned accesses. */
const SUPPORTED_TRIPLE = /^(x86_64|aarch64|arm64)-/;

const getAccessType = (width: number): string => (width === 16 ? '<2 x i64>' : `i${width * 8}`);

/** All loads precede the stores, so the operands may overlap. */
const COPY: MemoryOperation = {
  returnType: 'void',
  parameters: 'ptr %a, ptr %b, i64 %size, i1 %volatile',
  costs: { library: 19, perAccess: 2 },
  formatAccesses: (accesses) => [
    ...accesses.map(({ id, width }) => `%value.${id} = load ${getAccessType(width)}, ptr %b.${id}, align 1`),
    ...accesses.map(({ id, width }) => `store ${getAccessType(width)} %value.${id}, ptr %a.${id}, align 1`),
    'ret void',
  ],
};

const FILL: MemoryOperation = {
  returnType: 'void',
  parameters: 'ptr %a, i8 %b, i64 %size, i1 %volatile',
  costs: { library: 19, perAccess: 1 },
  formatAccesses: (accesses) => [
    ...accesses.map(({ id, width }) => `call void @llvm.memset.p0.i64(ptr %a.${id}, i8 %b, i64 ${width}, i1 false)`),
    'ret void',
  ],
};

/** The bytes after the first difference may be uninitialized, hence the `freeze`. */
const EQUALITY: MemoryOperation = {
  returnType: 'i32',
  parameters: 'ptr %a, ptr %b, i64 %size',
  costs: { library: 24, perAccess: 3 },
  formatAccesses(accesses) {
    const type = `i${accesses[0].width * 8}`;
    const lastId = accesses[accesses.length - 1].id;
    return [
      ...accesses.flatMap(({ id }, index) => [
        ...['a', 'b'].flatMap((side) => [
          `%${side}.raw.${id} = load ${type}, ptr %${side}.${id}, align 1`,
          `%${side}.value.${id} = freeze ${type} %${side}.raw.${id}`,
        ]),
        `%bits.${id} = xor ${type} %a.value.${id}, %b.value.${id}`,
        `%union.${id} = or ${type} %bits.${id}, ${index === 0 ? 0 : `%union.${accesses[index - 1].id}`}`,
      ]),
      `%differs.${lastId} = icmp ne ${type} %union.${lastId}, 0`,
      `%result.${lastId} = zext i1 %differs.${lastId} to i32`,
      `ret i32 %result.${lastId}`,
    ];
  },
};

const OPERATIONS = new Map([
  ['llvm.memcpy.p0.p0.i64', { libraryName: 'memcpy', operation: COPY }],
  ['llvm.memmove.p0.p0.i64', { libraryName: 'memmove', operation: COPY }],
  ['llvm.memset.p0.i64', { libraryName: 'memset', operation: FILL }],
  ['memcmp', { libraryName: 'memcmp', operation: EQUALITY }],
  ['bcmp', { libraryName: 'bcmp', operation: EQUALITY }],
]);

export const findShortMemopFastPath: FastPathFinder = (state, call) => {
  const { libraryName, operation } = OPERATIONS.get(call.name) ?? {};
  if (!libraryName || !operation || !canExpand(state, call, libraryName, operation)) return null;
  const sizes = getSizeProfile(state.module.metadata, call.instruction);
  const wordCopy = libraryName === 'memcpy' ? findWordCopyFastPath(call, sizes) : null;
  if (wordCopy) return wordCopy;
  const plan = planSizeRanges(sizes, call.count, operation.costs, state.options.price * state.hotCountThreshold);
  if (!plan) return null;
  const rangeTexts = plan.ranges.map((range) => `${range.width} to ${getMaxSize(range)}`);
  return {
    code: 'short-memop',
    description: `An inline ${libraryName} of ${rangeTexts.join(' or ')} bytes`,
    helper: createHelper(call.name, libraryName, operation, plan.ranges),
    estimate: plan.estimate,
  };
};

function canExpand(
  { module, func }: SpecializationState,
  { instruction, argumentValues }: LibraryCall,
  libraryName: string,
  operation: MemoryOperation,
): boolean {
  if (argumentValues.length < 3 || argumentValues[2].kind === 'constant') return false;
  if (!SUPPORTED_TRIPLE.test(getTargetInfo(module).triple)) return false;
  const attributes = getFunctionAttributes(module, func);
  if (attributes.has('noimplicitfloat') || attributes.get('"target-features"')?.includes('+strict-align')) return false;
  if (!canCallLibrary(module, [`@${libraryName}`])) return false;
  return operation === EQUALITY ? isOnlyComparedWithZero(instruction) : getUnsignedValue(argumentValues[3]) === 0n;
}

function createHelper(
  callee: string,
  libraryName: string,
  operation: MemoryOperation,
  ranges: readonly SizeRange[],
): HelperFunction {
  const { returnType, parameters } = operation;
  const slowPath =
    returnType === 'void'
      ? [`call void @${callee}(${parameters.replace('%volatile', 'false')})`, 'ret void']
      : [`%result = call i32 @${callee}(${parameters})`, 'ret i32 %result'];
  const blocks = ranges.map((range, index) => formatRange(operation, range, index));
  return {
    name: [libraryName, ...ranges.map((range) => `${range.width}to${getMaxSize(range)}`)].join('.'),
    returnType,
    parameters,
    body: `${blocks.join('')}\nguard.${ranges.length}:\n  ${slowPath.join('\n  ')}`,
  };
}

/** The outer accesses start and end with the operands. The inner ones are `size / (2 * width)` widths from those. */
function formatRange(operation: MemoryOperation, range: SizeRange, index: number): string {
  const { width, accessCount } = range;
  const offsets = ['0', `%last.${index}`, `%inner.${index}`, `%inner.last.${index}`].slice(0, accessCount);
  const accesses = offsets.map((_, accessIndex) => ({ id: `${index}.${accessIndex}`, width }));
  const innerOffsets = [
    `%pairs.${index} = udiv i64 %size, ${2 * width}`,
    `%inner.${index} = mul i64 %pairs.${index}, ${width}`,
    `%inner.last.${index} = sub i64 %last.${index}, %inner.${index}`,
  ];
  const addresses = (operation === FILL ? ['a'] : ['a', 'b']).flatMap((side) =>
    accesses.map(({ id }, i) => `%${side}.${id} = getelementptr i8, ptr %${side}, i64 ${offsets[i]}`),
  );
  return `
guard.${index}:
  %last.${index} = sub i64 %size, ${width}
  %fits.${index} = icmp ule i64 %last.${index}, ${getMaxSize(range) - width}
  br i1 %fits.${index}, label %range.${index}, label %guard.${index + 1}, LIKELY
range.${index}:
  ${[...(accessCount === 4 ? innerOffsets : []), ...addresses, ...operation.formatAccesses(accesses)].join('\n  ')}`;
}
