import type { Pass } from '../../../src/main/core/pass/pass.ts';
import { DEFAULT_PIPELINES, PASS_TABLES, openModule } from '../../../src/main/formats/registry.ts';
import type { OptionDescription, OptionValue, StepRequest } from '../../../src/shared/pass-description.ts';
import type { Remark } from '../../../src/shared/remark.ts';
import type { Random } from '../random.ts';
import type { UnsafeOption } from './module-builder.ts';
import { runStep } from '../../../src/main/services/run-step.ts';

export const LLVM_PASSES = PASS_TABLES.llvm.passes;
/** These get steps of their own, so that they do not make the others rarer. */
const PROBE_PASSES = LLVM_PASSES.filter(({ name }) =>
  ['value-specialization', 'if-conversion', 'prefetch'].includes(name),
);
/** `partial-inline` applies to few programs, so it is listed twice. */
const COUNT_PASSES = LLVM_PASSES.filter((pass) => !PROBE_PASSES.includes(pass)).flatMap((pass) =>
  pass.name === 'partial-inline' ? [pass, pass] : pass,
);

/** Running one of these passes alone is equivalent to enabling its option. */
const PASSES_BY_UNSAFE_OPTION: Record<UnsafeOption, string> = { binding: 'no-plt', scans: 'byte-loop-widening' };

/** Generates steps with random passes and option values. The options in `unsafeOptions` keep their defaults. */
export function generateSteps(random: Random, unsafeOptions: ReadonlySet<UnsafeOption> = new Set()): StepRequest[] {
  const excludedNames = new Set([...unsafeOptions].flatMap((option) => [option, PASSES_BY_UNSAFE_OPTION[option]]));
  if (random.nextBoolean(0.1)) return [{ passes: [...DEFAULT_PIPELINES.llvm] }];
  const generateStep = (passes: readonly Pass[]): StepRequest => {
    const settings = passes.flatMap(({ name, options }) =>
      Object.entries(options)
        .filter(([key]) => random.nextBoolean(0.4) && !excludedNames.has(key))
        .map(([key, option]) => [`${name}.${key}`, generateOptionValue(random, option)] as const),
    );
    const names = passes.map(({ name, members }) =>
      members && random.nextBoolean(Math.min(0.3, 0.1 * members.length))
        ? random.pickItem(members.filter((member) => !excludedNames.has(member.name))).name
        : name,
    );
    return { passes: names, settings: Object.fromEntries(settings) };
  };
  const steps = random.generateArray(1, 3, () =>
    generateStep(random.generateArray(1, 4, () => random.pickItem(COUNT_PASSES))),
  );
  const probePasses = PROBE_PASSES.filter(() => random.nextBoolean(0.6));
  return probePasses.reduce(
    (all, pass) => all.toSpliced(random.nextInt(0, all.length), 0, generateStep([pass])),
    steps,
  );
}

function generateOptionValue(random: Random, option: OptionDescription): OptionValue {
  if (typeof option.default === 'boolean') return !option.default;
  if (typeof option.default === 'string') return option.default;
  const { min = 0, max = 4 * option.default + 4 } = option;
  const interiorValue = min + random.nextFloat() * (max - min);
  return random.pickItem([min, max, max > 1 ? Math.ceil(interiorValue) : interiorValue]);
}

/** Exports and reparses the module after each step. Returns the final IR and the applied passes and remark codes. */
export function applySteps(input: string, steps: StepRequest[]): { output: string; appliedEvents: Set<string> } {
  const appliedEvents = new Set<string>();
  const onRemark = ({ kind, code, pass, reason }: Remark): void => {
    if (code === 'unreadable') throw new Error(reason);
    if (kind === 'applied') appliedEvents.add(pass).add(`${pass}: ${code}`);
  };
  let bytes = Buffer.from(input);
  for (const step of steps) {
    bytes = Buffer.concat([...runStep(openModule({ name: 'input.ll', bytes }), step, { onRemark }).write()]);
  }
  if (bytes.includes('@llvm.sideeffect')) appliedEvents.add('switch-peel: fold barrier');
  return { output: bytes.toString(), appliedEvents };
}
