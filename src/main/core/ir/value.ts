import type { Instruction } from './instruction.ts';
import type { Type } from './type.ts';

export type Value = Instruction | Argument | Constant;

/** A value or block with a function-local name. */
export interface Named {
  /** The name without its sigil; empty if numbered. Writers make duplicate names unique. */
  name: string;
  /** The number of an unnamed value or block, or -1. */
  number: number;
}

export function getLabel(named: Named): string {
  return named.name || String(named.number);
}

/** Any value that is not local to a function. Constants have no use lists. */
export class Constant {
  readonly kind = 'constant';
  readonly type: Type;
  /** The source text: `7`, `null`, `@name`, or a constant expression. */
  readonly text: string;
  /** The format's parse of `text` as an integer: null if it is none, and undefined until it is first requested. */
  cachedInteger: bigint | null | undefined;

  constructor(type: Type, text: string) {
    this.type = type;
    this.text = text;
  }
}

export function isSameValue(a: Value, b: Value): boolean {
  return a === b || (a.kind === 'constant' && b.kind === 'constant' && a.type === b.type && a.text === b.text);
}

const NO_USERS: Instruction[] = [];

/** A value with a use list. `removeUse` only decrements `useCount`; the list is compacted lazily on the next read. */
export abstract class Local implements Named {
  // The constructor assigns the fields, which is faster than a class field initializer in V8's lower tiers.
  declare type: Type;
  declare name: string;
  declare number: number;
  /** The number of uses, excluding those by debug records and resume points. */
  declare executableUseCount: number;
  declare useCount: number;
  declare private userList: Instruction[];

  constructor(type: Type) {
    this.type = type;
    this.name = '';
    this.number = -1;
    this.executableUseCount = 0;
    this.useCount = 0;
    this.userList = NO_USERS;
  }

  /** One entry per use, of any role. Copy the array before modifying uses in a loop. */
  get users(): readonly Instruction[] {
    if (this.userList.length !== this.useCount) this.compactUsers();
    return this.userList;
  }

  /** Replaces all uses, including those by debug records and resume points. */
  replaceUses(replacement: Value): void {
    const users = this.users;
    for (const user of users.length > 1 ? new Set(users) : users) {
      for (const index of user.findOperandIndexes(this)) user.setOperand(index, replacement);
    }
  }

  /** Internal to `Instruction`. */
  addUse(user: Instruction): void {
    if (this.useCount++ === 0) this.userList = [user];
    else this.userList.push(user);
    if (user.role === 'executable') this.executableUseCount++;
  }

  /** Internal to `Instruction`. */
  removeUse(user: Instruction): void {
    this.useCount--;
    if (user.role === 'executable') this.executableUseCount--;
  }

  private compactUsers(): void {
    const liveUsers: Instruction[] = [];
    for (const user of new Set(this.userList)) {
      for (let count = user.findOperandIndexes(this).length; count > 0; count--) liveUsers.push(user);
    }
    this.userList = liveUsers;
  }
}

export class Argument extends Local {
  readonly kind = 'argument';
  /** Parameter attributes, as source text. */
  attributes = '';
}
