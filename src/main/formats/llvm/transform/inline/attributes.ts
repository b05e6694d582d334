import { getAttributeArgument, type AttributeSet } from '../../ir/attributes.ts';

const STACK_PROTECTORS = ['ssp', 'sspstrong', 'sspreq'];
const VECTOR_WIDTH = '"min-legal-vector-width"';

/** Attributes whose presence and value must be equal in the caller and the callee. */
const MUST_MATCH_PATTERN =
  /^(sanitize_|safestack|shadowcallstack|strictfp|noprofile|skipprofile|vscale_range|addrspace|gc$|"(target-cpu|target-abi|use-soft-float|denormal-fp-math|use-sample-profile|sign-return-address|branch-protection|aarch64_|no-builtin))/;

/** Attributes that the caller retains only if the callee has them too. */
const INTERSECTED_PATTERN =
  /^(mustprogress|"(less-precise-fpmad|(no-infs|no-nans|no-signed-zeros|unsafe|approx-func)-fp-math)")$/;

/** Attributes that propagate from the callee to the caller. */
const PROPAGATED_PATTERN =
  /^(personality|noimplicitfloat|null_pointer_is_valid|speculative_load_hardening|"(no-jump-tables|probe-stack|stack-probe-size)")$/;

/** Returns a clause that describes why the attributes of `callee` prevent inlining into `caller`, or null. */
export function checkAttributeCompatibility(caller: AttributeSet, callee: AttributeSet): string | null {
  const isDifferent = (name: string): boolean => caller.get(name) !== callee.get(name);
  const mismatch = [...caller.keys(), ...callee.keys()].find(
    (name) => MUST_MATCH_PATTERN.test(name) && isDifferent(name),
  );
  if (mismatch) return `the two functions differ in ${mismatch}`;
  if (caller.has('personality') && callee.has('personality') && isDifferent('personality')) {
    return 'the two functions have different exception personalities';
  }
  if (getStackProtectorLevel(callee) >= 0 && getStackProtectorLevel(caller) < 0)
    return 'the caller has no stack protector';
  // Even features that only the caller has can change how the callee's calls pass vectors.
  const [callerFeatures, calleeFeatures] = [caller, callee].map(getTargetFeatures);
  const feature =
    calleeFeatures.find((name) => !callerFeatures.includes(name)) ??
    callerFeatures.find((name) => !calleeFeatures.includes(name));
  return feature ? `the two functions differ in the target feature ${feature}` : null;
}

/** Returns the caller's attributes after inlining, or `caller` itself if they are unchanged. */
export function mergeAttributes(caller: AttributeSet, callee: AttributeSet): AttributeSet {
  const mergedAttributes = new Map(caller);
  for (const [name, text] of caller)
    if (INTERSECTED_PATTERN.test(name) && callee.get(name) !== text) mergedAttributes.delete(name);
  for (const [name, text] of callee)
    if (PROPAGATED_PATTERN.test(name) && !caller.has(name)) mergedAttributes.set(name, text);
  if (getStackProtectorLevel(callee) > getStackProtectorLevel(caller)) {
    for (const name of STACK_PROTECTORS) mergedAttributes.delete(name);
    const strongestProtector = STACK_PROTECTORS[getStackProtectorLevel(callee)];
    mergedAttributes.set(strongestProtector, strongestProtector);
  }
  // A missing attribute means an unlimited width.
  const [callerWidth, calleeWidth] = [caller, callee].map((set) =>
    Number(getAttributeArgument(set, VECTOR_WIDTH) ?? Infinity),
  );
  if (calleeWidth === Infinity) mergedAttributes.delete(VECTOR_WIDTH);
  else if (calleeWidth > callerWidth) mergedAttributes.set(VECTOR_WIDTH, `${VECTOR_WIDTH}="${calleeWidth}"`);
  return mergedAttributes.size === caller.size &&
    [...mergedAttributes].every(([name, text]) => caller.get(name) === text)
    ? caller
    : mergedAttributes;
}

function getStackProtectorLevel(attributes: AttributeSet): number {
  return STACK_PROTECTORS.findLastIndex((name) => attributes.has(name));
}

function getTargetFeatures(attributes: AttributeSet): string[] {
  return getAttributeArgument(attributes, '"target-features"')?.split(',') ?? [];
}
