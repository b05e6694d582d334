import type { MachineInstruction } from '../../../shared/assembly.ts';

/** `0x11dd <walk+0x7d>`: a branch target, or the address that a comment computes. */
const ANNOTATED_ADDRESS = /0x([\da-f]+) <(.*)>/;
const RIP_RELATIVE = /-?(?:0x[\da-f]+)?\(%rip\)/;
const ABSOLUTE_ADDRESS = /(?<![\w<+-])0x([\da-f]{5,})\b/g;
const COMMENT = / (?:#|\/\/) .*/;

export interface AddressResolver {
  /** Returns `symbol` or `symbol+offset`, or null if no symbol contains `address`. */
  getSymbol(address: number): string | null;
  /** Like `getSymbol`, for the base of an indexed operand, which lies before its array for an index such as `i - 1`. */
  getArrayBase(address: number): string | null;
  /** Whether an immediate operand with this value is an address, as in an executable that is not position-independent. */
  isAbsoluteAddress(value: number): boolean;
}

/** Replaces the addresses in the text of one function's `instructions` with labels and symbols. */
export function toSymbolicInstructions(
  instructions: readonly { address: number; text: string }[],
  resolver: AddressResolver,
): Omit<MachineInstruction, 'frames'>[] {
  const targets = new Set(instructions.map(({ text }) => parseInt(ANNOTATED_ADDRESS.exec(text)?.[1] ?? '', 16)));
  const labels = new Map(
    instructions
      .slice(1)
      .filter(({ address }) => targets.has(address))
      .map(({ address }, index) => [address, `.L${index + 1}`]),
  );
  const formatAddress = (digits: string, nearestSymbol = ''): string => {
    const address = parseInt(digits, 16);
    const stub = nearestSymbol.endsWith('@plt') ? nearestSymbol : null;
    return labels.get(address) ?? resolver.getSymbol(address) ?? stub ?? `<0x${digits}>`;
  };
  return instructions.map(({ address, text }) => {
    const code = text.replace(COMMENT, '');
    const [, digits, nearestSymbol] = (ANNOTATED_ADDRESS.exec(text) ?? []) as (string | undefined)[];
    const symbolicCode =
      digits === undefined
        ? code.replace(ABSOLUTE_ADDRESS, (literal, value: string, offset: number) => {
            const arrayBase = code[offset + literal.length] === '(' ? resolver.getArrayBase(Number(literal)) : null;
            return arrayBase ?? (resolver.isAbsoluteAddress(Number(literal)) ? formatAddress(value) : literal);
          })
        : ANNOTATED_ADDRESS.test(code)
          ? code.replace(ANNOTATED_ADDRESS, () => formatAddress(digits, nearestSymbol))
          : code.replace(RIP_RELATIVE, () => `${formatAddress(digits, nearestSymbol)}(%rip)`);
    return { address, label: labels.get(address) ?? null, text: symbolicCode };
  });
}

/** Pads the mnemonic of `text`, so that the operands of consecutive instructions align. */
export function alignOperands(text: string): string {
  return text.replace(/^(\S+) /, (_, mnemonic: string) => `${mnemonic.padEnd(7)} `);
}
