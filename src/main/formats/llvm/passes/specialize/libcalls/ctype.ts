import { createEstimate } from '../../../../../../shared/cost-estimate.ts';
import { LATENCIES } from '../../../analysis/machine-cost.ts';
import { addConstructor, declareVariable, hasGlobal } from '../../../ir/declarations.ts';
import type { LlvmModule } from '../../../module.ts';
import { defineHelper, getHelperSymbol } from '../helper-functions.ts';
import { canCallLibrary, type FastPathFinder } from './fast-path.ts';
import { canUseGlibc, declareSingleThreadedFlag, SINGLE_THREADED_FLAG } from './glibc.ts';

/*
 * glibc keeps a pointer to each table of the current locale in static thread-local storage, so its offset from the
 * thread pointer is the same in every thread. A constructor stores that offset. Until then, and under another C library,
 * it is 0. Address space 257 is relative to the thread pointer on x86-64.
 */

/** The bits of the class table's little-endian entries, as in ctype.h. */
const CLASS_MASKS = new Map([
  ['isupper', 0x100],
  ['islower', 0x200],
  ['isalpha', 0x400],
  ['isxdigit', 0x1000],
  ['isspace', 0x2000],
  ['isprint', 0x4000],
  ['isgraph', 0x8000],
  ['isblank', 0x1],
  ['iscntrl', 0x2],
  ['ispunct', 0x4],
  ['isalnum', 0x8],
]);

const LIBRARY_INSTRUCTIONS = 9;

export const findCtypeFastPath: FastPathFinder = ({ module, isX64Linux }, { name, count }) => {
  const mask = CLASS_MASKS.get(name);
  if (mask === undefined && name !== 'tolower' && name !== 'toupper') return null;
  const locator = `__ctype_${mask === undefined ? name : 'b'}_loc`;
  if (!isX64Linux || !canUseGlibc(module)) return null;
  if (!canCallLibrary(module, [`@${locator}`])) return null;
  const inlineInstructions = mask === undefined ? 9 : 7;
  // Only the conversions accept an argument that is outside the table.
  const rangeCheck = `
  %biased = add i32 %character, 128
  %is.listed = icmp ult i32 %biased, 384
  br i1 %is.listed, label %listed, label %general, LIKELY
listed:`;
  const conversion = `
  %element = getelementptr i32, ptr %table, i64 %index
  %value = load i32, ptr %element, align 4`;
  const classification = `
  %element = getelementptr i16, ptr %table, i64 %index
  %classes = load i16, ptr %element, align 2
  %classes.wide = zext i16 %classes to i32
  %value = and i32 %classes.wide, ${mask}`;
  return {
    code: 'inline-ctype',
    description: `An inline table lookup for ${name}`,
    helper: {
      name,
      returnType: 'i32',
      parameters: 'i32 %character',
      body: `
entry:
  %offset = load i64, ptr ${getOffsetSymbol(locator)}, align 8
  %is.known = icmp ne i64 %offset, 0
  br i1 %is.known, label %lookup, label %general, LIKELY
lookup:${mask === undefined ? rangeCheck : ''}
  %slot = inttoptr i64 %offset to ptr addrspace(257)
  %table = load ptr, ptr addrspace(257) %slot, align 8
  %index = sext i32 %character to i64${mask === undefined ? conversion : classification}
  ret i32 %value
general:
  %result = call i32 @${name}(i32 %character)
  ret i32 %result`,
    },
    estimate: createEstimate({
      removedInstructions: count * (LIBRARY_INSTRUCTIONS + (mask === undefined ? 2 : 0)),
      addedInstructions: count * inlineInstructions,
      savedStallCycles: count * LATENCIES.libraryCall,
      codeGrowth: inlineInstructions,
    }),
    addGlobals: () => addOffsetVariable(module, locator),
  };
};

const getOffsetSymbol = (locator: string): string => getHelperSymbol(`${locator}.offset`);

function addOffsetVariable(module: LlvmModule, locator: string): void {
  const offsetSymbol = getOffsetSymbol(locator);
  if (hasGlobal(module, offsetSymbol)) return;
  declareSingleThreadedFlag(module);
  declareVariable(module, offsetSymbol, 'internal global i64 0, align 8');
  const constructor = defineHelper(module, {
    name: `${locator}.initialize`,
    returnType: 'void',
    parameters: '',
    declarations: [`ptr @${locator}()`],
    body: `
entry:
  %is.glibc = icmp ne ptr ${SINGLE_THREADED_FLAG}, null
  br i1 %is.glibc, label %locate, label %done, LIKELY
locate:
  %slot = call ptr @${locator}()
  %slot.address = ptrtoint ptr %slot to i64
  %thread.pointer = load i64, ptr addrspace(257) null, align 8
  %offset = sub i64 %slot.address, %thread.pointer
  store i64 %offset, ptr ${offsetSymbol}, align 8
  br label %done
done:
  ret void`,
  });
  addConstructor(module, constructor.text);
}
