import type { LlvmModule } from '../../module.ts';
import type { OptionTable, PassContext } from '../../../../core/pass/pass.ts';
import { DEFAULT_MIN_BENEFIT_PER_INSTRUCTION } from '../profitability.ts';

export type SpecializeOptions = {
  growth: number;
  price: number;
  redundant: boolean;
  inline: boolean;
  clone: boolean;
  tails: boolean;
  dispatch: boolean;
  division: boolean;
  copies: boolean;
  scans: boolean;
  tables: boolean;
  shortcuts: boolean;
  memops: boolean;
  stdio: boolean;
  formats: boolean;
  numbers: boolean;
  ctype: boolean;
  got: boolean;
  binding: boolean;
};

export type SpecializeContext = PassContext<SpecializeOptions, LlvmModule>;

export const SPECIALIZE_OPTIONS: OptionTable<SpecializeOptions> = {
  growth: {
    default: 0.25,
    min: 0,
    help: 'Maximum code growth of a function, as a fraction of its size, in addition to 300 instructions.',
    remarkCodes: ['growth-budget'],
  },
  price: {
    default: DEFAULT_MIN_BENEFIT_PER_INSTRUCTION,
    min: 0,
    help: "Minimum dynamic instructions saved per instruction added, as a multiple of the profile's hot count threshold.",
    remarkCodes: ['no-gain'],
  },
  redundant: {
    default: false,
    help: 'Also make the edits that LLVM would make by itself. They save nothing, but expose code to later passes such as chr.',
  },
  inline: { default: true, help: 'With redundant, inline small callees at hot call sites.' },
  clone: { default: true, help: 'Function specialization: clone callees for constant arguments at hot call sites.' },
  tails: { default: true, help: 'Jump threading: duplicate a join block for a hot edge that determines its branch.' },
  dispatch: {
    default: false,
    help: "Tail-duplicate an interpreter's dispatch switch into its hot handlers. Off by default: its register copies can outweigh the gain.",
  },
  division: { default: true, help: 'Replace hot divisions by a loop-invariant divisor with multiplications.' },
  copies: {
    default: false,
    help: 'Split hot copies of small structs into one load and store per field. Off by default: it adds instructions, and pays only if a field was just written.',
  },
  scans: {
    default: false,
    help: 'Widen hot byte-compare loops to eight bytes per iteration. Off by default: it reads up to seven bytes past the end of an object, within the same page, which memory checkers report.',
  },
  tables: { default: true, help: 'Add the missing cases to a duplicated dispatch switch to remove its bounds check.' },
  shortcuts: { default: true, help: 'Add inline fast paths for fmod and string comparisons.' },
  memops: { default: true, help: 'Copy, fill and compare memory inline, for the short sizes that the profile shows.' },
  stdio: { default: true, help: "Read and write a glibc stream's buffer inline while the process has one thread." },
  formats: { default: true, help: 'Expand hot calls of the printf family that have a simple constant format.' },
  numbers: { default: true, help: 'Parse short decimal numbers inline for strtol and strtod.' },
  ctype: { default: true, help: "Look up isalpha, tolower and the like in the thread's locale table inline." },
  got: { default: true, help: 'Bypass the PLT for hot calls to functions that every C library has.' },
  binding: {
    default: false,
    help: 'Bypass the PLT for hot calls to shared libraries, as -fno-plt does. Off by default: the program then fails to start if a library lacks one of these functions, even if it is never called.',
  },
};
