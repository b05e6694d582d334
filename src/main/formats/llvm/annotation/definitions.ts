import { getAttachment } from '../ir/attachments.ts';
import type { Header } from '../ir/details.ts';
import type { LlvmModule } from '../module.ts';
import { readSignature } from '../reader/header.ts';
import { OperandReader } from '../reader/operands.ts';
import { printHeader } from '../writer/function.ts';
import { toSymbol, unescapeBytes } from '../ir/names.ts';

/** A function definition whose body has not been parsed. */
export interface Definition {
  /** The name in `LlvmModule`. */
  name: string;
  /** The symbol's name in a profile: unescaped, and decoded as Latin-1. */
  linkageName: string;
  /** Whether the linkage is `internal` or `private`. */
  isLocal: boolean;
  /** Whether the function is external and no other module of the program may define it. */
  isStrong: boolean;
  /** The name in `!PGOFuncName`, which a static function keeps when modules are linked. */
  pgoName: { source: string; symbol: string } | null;
  header: Header;
}

export function listDefinitions(module: LlvmModule): Definition[] {
  return module.listFunctions().flatMap(({ name }) => {
    const header = module.symbols.getSignature(toSymbol(name))?.header;
    if (!header) return [];
    const isLocal = header.linkage.split(' ').some((word) => word === 'internal' || word === 'private');
    const isStrong = !isLocal && !/linkonce|weak|available_externally/.test(header.linkage);
    return {
      name,
      linkageName: toLinkageName(toSymbol(name)),
      isLocal,
      isStrong,
      pgoName: readPgoName(module, header),
      header,
    };
  });
}

function readPgoName({ metadata }: LlvmModule, header: Header): Definition['pgoName'] {
  const operand = metadata.get(getAttachment(header.attachments, 'PGOFuncName'))?.operands[0] ?? '';
  const name = unescapeBytes(operand.slice(2, -1));
  const separatorIndex = name.lastIndexOf(';');
  return separatorIndex < 0 ? null : { source: name.slice(0, separatorIndex), symbol: name.slice(separatorIndex + 1) };
}

/** Strips the sigil, quotes and escapes, and a leading `\01`, which only disables mangling in the back end. */
export function toLinkageName(symbol: string): string {
  return symbol[1] === '"' ? unescapeBytes(symbol.slice(2, -1).replace(/^\\01/, '')) : symbol.slice(1);
}

/** Returns the operands of the node that `definition` has attached under `kind`; none if there is no such node. */
export function getAttachedOperands(module: LlvmModule, definition: Definition, kind: string): readonly string[] {
  return module.metadata.get(getAttachment(definition.header.attachments, kind))?.operands ?? [];
}

/** Replaces `fields` in the header of the function `name`, and copies its body without parsing it. */
export function updateHeader(module: LlvmModule, name: string, fields: Partial<Header>): void {
  const symbol = toSymbol(name);
  const cursor = module.overlay.openCursor(symbol);
  if (!cursor) throw new Error(`${symbol} is not in the module`);
  const { header, parameters } = readSignature(new OperandReader(cursor, module.types));
  const body = cursor.text.slice(cursor.offset).trimStart();
  module.symbols.set(symbol, `${printHeader(symbol, { ...header, ...fields }, parameters)} ${body}`);
}

/** A prefilter: false if the text of the function `name` has none of `tokens`, so that it need not be parsed. */
export function mayContain(module: LlvmModule, name: string, ...tokens: string[]): boolean {
  const text = module.overlay.get(toSymbol(name)) ?? '';
  return tokens.some((token) => text.includes(token));
}
