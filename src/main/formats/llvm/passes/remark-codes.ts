import { PASS_MANAGER_REMARK_CODES, type RemarkCodeTable } from '../../../core/pass/remark-codes.ts';

export const LLVM_REMARK_CODES = {
  ...PASS_MANAGER_REMARK_CODES,

  // Several passes
  'not-hot': 'The execution count is below the hot count threshold',
  'never-ran': 'The function has an entry count of 0',
  'no-gain': 'The estimated benefit does not exceed the cost',
  'growth-budget': "The function's code size budget is exhausted",
  'too-large': 'The cloned code would exceed the size limit',
  'unknown-size': 'The code size cannot be estimated',
  optnone: 'The function is marked optnone',
  'hands-off': 'The function has an attribute that disables optimization',
  convergent: 'The function contains a convergent call',
  'not-copyable': 'An instruction cannot be cloned',
  'not-inlinable': 'The callee cannot be inlined',
  'tail-recursion': 'A possibly recursive tail call would leave tail position',

  // chain
  promoted: 'Indirect call promotion',
  sized: 'Memop size specialization',
  peeled: 'Switch peeling',
  reordered: 'The members of a chain were reordered',
  deleted: 'A member of a chain was deleted',
  'illegal-target': 'The call cannot be promoted to a profiled target',
  'unsuitable-size': 'A profiled size is too large or inexact',
  'illegal-edit': 'The requested chain edit is illegal',

  // specialize
  inlined: 'A callee was inlined',
  cloned: 'Function specialization',
  'bound-early': 'A call bypasses the PLT',
  shortcut: 'A library call has an inline fast path',
  'short-memop': 'A memory operation is inline for short sizes',
  'inline-stdio': "A stream's buffer is accessed inline",
  'expanded-format': 'A constant format string was expanded',
  'inline-strto': 'A decimal number is parsed inline',
  'inline-ctype': 'A character is classified or converted inline',
  'wide-scan': 'A byte-compare loop was widened',
  reciprocal: 'A division became a multiplication',
  'split-copy': 'A memcpy was split into fields',
  'duplicated-tail': 'Jump threading',
  'threaded-dispatch': 'Tail duplication of a dispatch switch',
  'filled-table': 'A switch covers every value of its condition',
  'many-values': 'Tail duplication would need too many phis',
  'not-clonable': 'The callee cannot be cloned',

  // chr
  merged: 'Biased conditions were merged into one test',
  'hoisted-from-loop': 'Biased loop-invariant conditions were hoisted out of a loop',
  collapsed: 'Branches to cold blocks were merged',
  'not-biased': 'The bias is below the threshold',
  alone: 'No other biased condition follows',
  'not-hoistable': 'The next condition cannot be hoisted',
  'other-paths': 'The next condition may be unbiased on this path',
  'constant-condition': 'The condition is a constant',

  // value-specialization
  versioned: 'A function or loop was versioned on recorded values',
  'known-divisor': 'A division has a fast path for its recorded divisor',

  // if-conversion
  'if-converted': 'An unpredictable branch became conditional moves',
  'kept-select': 'An unpredictable select was marked, so that it stays a conditional move',
  'not-probed': 'The function has no probe results',
  'no-join': 'The arms of the branch do not rejoin',
  'not-speculatable': 'An instruction cannot execute unconditionally',
  'no-conditional-move': 'A value has no conditional move',

  // prefetch
  prefetched: 'A prefetch was inserted',
  'unknown-address': 'The later addresses of a load cannot be predicted',
  'unknown-trip-count': 'The loop may end before the iteration whose index would be loaded',

  // outline
  'cold-region': 'A cold region was extracted',
  'chosen-blocks': 'The selected blocks were extracted',
  'too-small': 'The region is too small to offset the call',
  'too-many-values': 'The region has too many inputs and outputs',
  'pins-hot-slot': 'The address of a hot stack slot would escape',
  exempt: 'The function is exempt from outlining',
  'several-entries': 'The region has more than one entry block',
  'address-taken': 'The address of a block is taken',
  immovable: 'An instruction cannot move to another function',
  'exception-pad': 'The region starts at an exception pad',
  'unwinds-outside': 'An invoke unwinds to a block outside the region',
  'exception-leaves': 'Exception handling leaves the region',
  'foreign-resume': 'The region resumes an exception whose landing pad is outside it',
  'unpassable-value': 'An input or output cannot be passed as an argument',
  'comdat-member': 'The function uses a private member of a comdat',
  funclets: 'The function uses funclets',
  'function-attribute': 'A function attribute prevents extraction',

  // partial-inline
  'inlined-hot-part': 'The hot part of a callee was inlined',
  'no-small-hot-part': 'The callee has no hot part within the size limit',
  'few-early-returns': 'Too few calls return within the hot part',
  'large-frame': 'The hot part needs too much stack space',
  'few-calls': 'Too few calls would be saved',

  // prune
  pruned: 'Cold blocks were moved to a continuation',
  bailout: 'An edge became a bailout',
  'cut-after-bail': 'The code after a noreturn call was removed',
  'small-saving': 'Too few instructions would be removed',
  'nothing-to-gain': 'A bailout would remove no code',
  'tied-to-frame': 'The edge reaches code that must execute in this stack frame',
  'exception-in-flight': 'The edge reaches the handler of an exception caught in this stack frame',
  'not-a-branch': 'The edge does not leave a branch or switch',
  'live-values': 'The live values cannot be passed to a continuation',
  unsplittable: 'The function cannot have a continuation',

  // simplify
  simplified: 'The function was simplified',
  naked: 'The function is marked naked',
  presplitcoroutine: 'The function is a coroutine that has not been split',
} as const satisfies RemarkCodeTable;

declare module '../../../core/pass/remark-codes.ts' {
  interface RemarkCodesByFormat {
    llvm: keyof typeof LLVM_REMARK_CODES;
  }
}
