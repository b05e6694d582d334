import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { tags } from '@lezer/highlight';
import { getIrSyntax } from './ir-syntax.ts';

export const irLanguage = StreamLanguage.define({
  startState: getIrSyntax,
  copyState: (syntax) => syntax,
  token(stream, { tokens, label }) {
    if (stream.sol() && stream.match(label)) return 'labelName';
    const matchedToken = tokens.find(([pattern]) => stream.match(pattern));
    if (!matchedToken) stream.next();
    return matchedToken?.[1] ?? null;
  },
  languageData: { wordChars: '%@.$' },
});

const highlightStyle = HighlightStyle.define([
  { tag: [tags.comment, tags.meta], color: 'var(--text-muted)' },
  { tag: tags.keyword, color: 'var(--code-keyword)' },
  { tag: tags.typeName, color: 'var(--code-type)' },
  { tag: tags.className, color: 'var(--code-global)' },
  { tag: [tags.number, tags.string], color: 'var(--code-literal)' },
  { tag: tags.labelName, fontWeight: 'bold' },
]);

export const codeHighlighting = syntaxHighlighting(highlightStyle);
