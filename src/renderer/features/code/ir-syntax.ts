import type { FormatName } from '../../../shared/pass-description.ts';
import { useModules } from '../../state/modules.ts';

export interface IrSyntax {
  /** Pairs of pattern and highlight style. The first matching pattern is used. */
  tokens: readonly [RegExp, string | null][];
  /** Matches a block label at the start of a line. */
  label: RegExp;
  /** Matches an operand that has a definition. The first matching capture group is the operand's name. */
  operand: RegExp;
}

const LLVM_SYNTAX: IrSyntax = {
  tokens: [
    [/^;.*/, 'comment'],
    [/^c?"[^"]*"/, 'string'],
    [/^%(?:"[^"]*"|[-\w.$]+)/, null],
    [/^@(?:"[^"]*"|[-\w.$]+)/, 'className'],
    [/^#dbg_.*|^[!#][\w.]*/, 'meta'],
    [/^(?:i\d+|ptr|void|half|float|double|label|metadata)\b/, 'typeName'],
    [/^(?:-?\d[\w.+]*|true|false|null|undef|poison|zeroinitializer)\b/, 'number'],
    [/^[A-Za-z_][\w.]*/, 'keyword'],
  ],
  label: /^(?:"[^"]*"|[-\w.$]+):/,
  operand: /([%@](?:"[^"]*"|[-\w.$]+)|[!#]\d+)/g,
};

const SYNTAXES: Record<FormatName, IrSyntax> = {
  llvm: LLVM_SYNTAX,
  'llvm-partial': LLVM_SYNTAX,
  ion: {
    tokens: [
      [/^;.*|^resume .*/, 'comment'],
      [/^\{[^}]*\}/, 'meta'],
      [/^\w*#\d+/, null],
      [/^block \d+/, 'className'],
      [/^: \w+/, 'typeName'],
      [/^-?\d[\w.+]*/, 'number'],
      [/^[A-Z]\w*/, 'keyword'],
      [/^\w+/, null],
    ],
    label: /^block \S+:/,
    operand: /\w*(#\d+)|\b(block \d+)/g,
  },
  hhvm: {
    tokens: [
      [/^"[^"]*"/, 'string'],
      [/^(?:guard|predict|precondition|(?:changed |refined )?postcondition)\b:?|^\(DataType\w+\)/, 'meta'],
      [/^:: [^\s(]+/, 'typeName'],
      [/^[^\s(]*\(id 0x\w+\)\S*/, 'className'],
      [/^\w+\{[^}]*\}|^[A-Z]+:\w*/, null],
      [/^-?\d[\w.+]*/, 'number'],
      [/^[A-Z]\w*/, 'keyword'],
      [/^\w+/, null],
    ],
    label: /^Block -?\d+/,
    operand: /("[^"]+")|\b(t-?\d+)\b/g,
  },
};

/** Returns the syntax of the current module's format. */
export function getIrSyntax(): IrSyntax {
  return SYNTAXES[useModules().current?.format ?? 'llvm'];
}
