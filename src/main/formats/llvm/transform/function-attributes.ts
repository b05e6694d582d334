import type { AttributeSet } from '../ir/attributes.ts';
import { getFunctionHeader, type Header } from '../ir/details.ts';
import type { LlvmModule } from '../module.ts';
import { joinWords } from '../writer/instruction.ts';
import type { Func } from '../../../core/ir/function.ts';

/** The clauses before and after the attribute group of a definition, in the order required by the grammar. */
const LEADING_CLAUSES = ['unnamed_addr', 'local_unnamed_addr', 'addrspace'];
const TRAILING_CLAUSES = ['section', 'partition', 'comdat', 'align', 'gc', 'prefix', 'prologue', 'personality'];

/** The result includes clauses such as `section` and `personality`. */
export function getFunctionAttributes(module: LlvmModule, func: Func): AttributeSet {
  return module.attributes.expandGroups(getFunctionHeader(func).attributes);
}

export function setFunctionAttributes(module: LlvmModule, func: Func, attributes: AttributeSet): void {
  func.detail = {
    ...getFunctionHeader(func),
    attributes: internFunctionAttributes(module, attributes),
  } satisfies Header;
}

/** Returns the text of `Header.attributes` for `attributes`, adding an attribute group to `module` if necessary. */
export function internFunctionAttributes(module: LlvmModule, attributes: AttributeSet): string {
  return printFunctionAttributes(attributes, (members) => module.attributes.internGroup(members));
}

/** `printGroup` prints the attributes that are not clauses. */
export function printFunctionAttributes(attributes: AttributeSet, printGroup: (members: string[]) => string): string {
  const getClauses = (names: string[]): string[] => names.map((name) => attributes.get(name) ?? '');
  const isClause = (name: string): boolean => LEADING_CLAUSES.includes(name) || TRAILING_CLAUSES.includes(name);
  const group = printGroup([...attributes].flatMap(([name, text]) => (isClause(name) ? [] : text)));
  return joinWords(...getClauses(LEADING_CLAUSES), group, ...getClauses(TRAILING_CLAUSES));
}
