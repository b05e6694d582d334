import { StreamLanguage } from '@codemirror/language';

const OPERAND_TOKENS: [pattern: RegExp, token: string | null][] = [
  [/^;.*/, 'comment'],
  [/^%\w+/, 'typeName'],
  [/^\.L\d+\b/, 'labelName'],
  [/^[$#]?-?\d\w*/, 'number'],
  [/^[\w.@:]+/, null],
];

export const assemblyLanguage = StreamLanguage.define({
  startState: () => ({ hasMnemonic: false }),
  token(stream, state) {
    if (stream.sol()) {
      state.hasMnemonic = false;
      if (stream.match(/^\S.*/)) return 'labelName';
      if (stream.match(/^ {2}[\da-f]*\d[\da-f]* {2}/)) return 'meta';
    }
    if (stream.eatSpace()) return null;
    if (!state.hasMnemonic && stream.peek() !== ';') {
      state.hasMnemonic = true;
      stream.match(/^\S+/);
      return 'keyword';
    }
    const matchedToken = OPERAND_TOKENS.find(([pattern]) => stream.match(pattern));
    if (!matchedToken) stream.next();
    return matchedToken?.[1] ?? null;
  },
  languageData: { wordChars: '%.' },
});
