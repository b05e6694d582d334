import type { Block } from '../../../core/ir/block.ts';
import type { Func } from '../../../core/ir/function.ts';
import type { Instruction } from '../../../core/ir/instruction.ts';
import type { Type } from '../../../core/ir/type.ts';
import type { Value } from '../../../core/ir/value.ts';

/*
 * Typed accessors for `Instruction.detail`, by opcode. Operands are in source order unless documented otherwise below.
 * Labels are edges, not operands: `br` has true then false; `switch` has the default, then one edge per case operand
 * (index 1 onward); `invoke` has normal then unwind.
 */

/** For `icmp` and `fcmp`. */
export const getPredicate = (compare: Instruction): string => compare.detail as string;

/** For `getelementptr`. */
export const getSourceElementType = (address: Instruction): Type => address.detail as Type;

/** For `extractvalue` and `insertvalue`. */
export const getAggregateIndices = (instruction: Instruction): readonly number[] => instruction.detail as number[];

/** For `load`, `store`, `cmpxchg`, `atomicrmw` and `fence`: the ordering and alignment, as in `, align 4`. */
export const getAccessSuffix = (access: Instruction): string => access.detail as string;

/** For `landingpad`: `catch` or `filter` per operand. */
export const getLandingPadClauses = (pad: Instruction): readonly string[] => pad.detail as string[];

/** For a parsed `phi`: its incoming blocks in source order. */
export const getParsedIncomingBlocks = (phi: Instruction): readonly Block[] | null => phi.detail as Block[] | null;

/** The detail of an `alloca`, whose optional operand is the element count. */
export interface Allocation {
  readonly type: Type;
  readonly suffix: string;
}

export const getAllocation = (alloca: Instruction): Allocation => alloca.detail as Allocation;

/** The detail of `call`, `invoke` and `callbr`. Operands: the callee, the arguments, then the bundle operands. */
export interface CallSite {
  readonly tail: '' | 'tail' | 'musttail' | 'notail';
  /** Empty for the default calling convention. */
  readonly convention: string;
  readonly returnAttributes: string;
  /** The function type, if the source states it explicitly. */
  readonly signature: Type | null;
  /** One entry per argument. */
  readonly argumentAttributes: readonly string[];
  /** True for a `musttail` call that forwards `...`. */
  readonly forwardsVarargs: boolean;
  readonly attributes: string;
  readonly bundles: readonly { tag: string; size: number }[];
}

export const getCallSite = (call: Instruction): CallSite => call.detail as CallSite;

export function isCall({ op }: Instruction): boolean {
  return op === 'call' || op === 'invoke' || op === 'callbr';
}

export function getCallArguments(call: Instruction): Value[] {
  return call.operands.slice(1, 1 + getCallSite(call).argumentAttributes.length);
}

/** Returns the callee of a direct call, such as `@f`; otherwise null. */
export function getCalleeSymbol(instruction: Instruction): string | null {
  const callee = isCall(instruction) ? instruction.operands[0] : null;
  return callee?.kind === 'constant' && callee.text[0] === '@' ? callee.text : null;
}

export function isInlineAssembly(call: Instruction): boolean {
  const callee = call.operands[0];
  return callee.kind === 'constant' && callee.text.startsWith('asm ');
}

export function isExceptionPad({ op }: Instruction): boolean {
  return op === 'landingpad' || op === 'catchpad' || op === 'cleanuppad' || op === 'catchswitch';
}

export function isFuncletPad(instruction: Instruction): boolean {
  return isExceptionPad(instruction) && instruction.op !== 'landingpad';
}

/**
 * The detail of `dbg_value`, `dbg_declare`, `dbg_declare_value`, `dbg_assign` and `dbg_label` (role `debug`), in both
 * record and intrinsic call syntax. The source location is the `dbg` attachment in both.
 * Operands: the variable's values, then for `dbg_assign` the address. An empty `!{}` is a constant of type metadata.
 */
export interface DebugRecord {
  /** True if the values are wrapped in a `!DIArgList`. */
  readonly isList: boolean;
  /** The variable node, or the label node for `dbg_label`. */
  readonly variable: string;
  readonly expression: string;
  readonly assignment: { readonly id: string; readonly addressExpression: string } | null;
  /** The call properties in intrinsic syntax; null in record syntax. */
  readonly intrinsic: Pick<CallSite, 'tail' | 'attributes'> | null;
}

export const getDebugRecord = (record: Instruction): DebugRecord => record.detail as DebugRecord;

/** A function header without the name, parameters and entry count, which are fields of `Func`. */
export interface Header {
  /** Linkage, preemption, visibility and DLL storage, as source text. */
  readonly linkage: string;
  readonly convention: string;
  readonly returnAttributes: string;
  readonly returnType: Type;
  readonly variadic: boolean;
  /** The text between the parameters and the attachments: `unnamed_addr #0 section "s" comdat personality ptr @p`. */
  readonly attributes: string;
  /** Comma-separated, like `Instruction.attachments`. */
  readonly attachments: string;
  /** `uselistorder` directives, which any edit invalidates. */
  readonly useListOrders: readonly string[];
}

export const getFunctionHeader = (func: Func): Header => func.detail as Header;

/** Returns the site of `call` without attributes such as `noundef`, which may hold only where it originally executes. */
export function getSpeculatedCallSite(call: Instruction): CallSite {
  const site = getCallSite(call);
  return { ...site, returnAttributes: '', argumentAttributes: site.argumentAttributes.map(() => '') };
}
