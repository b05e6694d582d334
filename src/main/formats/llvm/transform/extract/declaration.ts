import type { Header } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import { Func } from '../../../../core/ir/function.ts';
import type { Type } from '../../../../core/ir/type.ts';
import { Argument } from '../../../../core/ir/value.ts';
import { deriveName } from '../../../../core/transform/blocks.ts';
import { getFunctionAttributes, setFunctionAttributes } from '../function-attributes.ts';
import { hasExceptionHandling } from './legality.ts';
import { isSwiftError, type Region } from './region.ts';

/**
 * Attributes that hold for any part of a function or control its code generation. `nofree` is excluded, because one
 * part may free memory that another allocated.
 */
const INHERITED_ATTRIBUTES = new Set(
  `section gc disable_sanitizer_instrumentation fn_ret_thunk_extern minsize mustprogress nocf_check
  noimplicitfloat nonlazybind noprofile noredzone nosanitize_bounds nosanitize_coverage nounwind null_pointer_is_valid
  optdebug optforfuzzing optnone optsize safestack shadowcallstack skipprofile speculative_load_hardening ssp sspreq
  sspstrong strictfp uwtable vscale_range`.split(/\s+/),
);

/** String attributes that apply only to the original function's entry point. */
const ENTRY_ATTRIBUTE_PATTERN =
  /^"(thunk|interrupt|signal|alloc-family|alloc-variant-zeroed|dontcall-\w+|cmse_nonsecure_entry|wasm-(ex|im)port-\w+|instrument-function-[-\w]+|patchable-function[-\w]*|modular-format)"$/;

/** Creates an empty function for `region`, with one parameter per input. */
export function declareFunction(
  module: LlvmModule,
  source: Func,
  region: Region,
  { name, returnType, isCold }: { name: string; returnType: Type; isCold: boolean },
): Func {
  const func = new Func(name, source.dialect);
  func.parameters = region.inputs.map((input) => {
    const parameter = new Argument(input.type);
    parameter.name = input.name || deriveName(input, 'in');
    parameter.attributes = isSwiftError(input) ? 'swifterror' : '';
    return parameter;
  });
  func.detail = {
    linkage: 'internal',
    convention: '',
    returnAttributes: '',
    returnType,
    variadic: false,
    attributes: '',
    attachments: '',
    useListOrders: [],
  } satisfies Header;

  const needsPersonality = region.blocks.some(hasExceptionHandling);
  const attributes = new Map(
    [...getFunctionAttributes(module, source)].filter(([key]) => isInheritedAttribute(key, needsPersonality)),
  );
  const addedAttributes = ['noinline'];
  if (region.exits.length === 0 && !needsPersonality) addedAttributes.push('noreturn');
  if (isCold) addedAttributes.push('cold');
  if (isCold && !attributes.has('optnone') && !attributes.has('optdebug')) addedAttributes.push('minsize', 'optsize');
  for (const attribute of addedAttributes) attributes.set(attribute, attribute);
  setFunctionAttributes(module, func, attributes);
  return func;
}

export function isInheritedAttribute(name: string, needsPersonality: boolean): boolean {
  if (name === 'personality') return needsPersonality;
  return name[0] === '"'
    ? !ENTRY_ATTRIBUTE_PATTERN.test(name)
    : INHERITED_ATTRIBUTES.has(name) || /^sanitize_(?!realtime)/.test(name);
}
