import type { Random } from '../random.ts';

/** In characters. Long enough for a quadratic algorithm to exceed the time limit. */
const REPETITION_LENGTH = 300_000;

const NUMBERS = '0 1 2 -1 65 255 99999999 2147483648 4000000000 18446744073709551616 1e999 0.5 007'.split(' ');
const SPECIAL_VALUES = [
  'null',
  '[]',
  '{}',
  '""',
  'true',
  '[null]',
  'undef',
  'poison',
  '"__proto__"',
  'constructor',
  'NaN',
];
const SPECIAL_CHARACTERS = [...'\0\r\n\t "\\;,:=()[]{}<>%@!#-/*.0a\xff'];

const LINE = /[^\n]*\n|[^,]*,/g;
const NUMBER = /\d+/g;
const WORD = /"[^"\n]*"|[%@!#]?[\w.]+/g;
const GROUP = /\[[^[\]\n]*\]|\{[^{}\n]*\}|\([^()\n]*\)/g;

type Mutation = (text: string, random: Random) => string;

/** Creates a mutation that replaces one match of `pattern`. `transform` gets the match and a source of nearby ones. */
function createReplacement(
  pattern: RegExp,
  transform: (token: string, random: Random, pickNearbyMatch: () => string) => string,
): Mutation {
  return (text, random) => {
    const findMatchFrom = (offset: number): RegExpExecArray | null => {
      pattern.lastIndex = offset;
      return pattern.exec(text) ?? pattern.exec(text);
    };
    const startOffset = random.nextInt(0, text.length);
    findMatchFrom(startOffset);
    // The first match may start in the middle of a token, so use the second.
    const match = findMatchFrom(pattern.lastIndex);
    if (!match) return text;
    const pickNearbyMatch = (): string => {
      findMatchFrom(Math.max(0, startOffset + random.nextInt(-300, 300)));
      return findMatchFrom(pattern.lastIndex)?.[0] ?? '';
    };
    return (
      text.slice(0, match.index) +
      transform(match[0], random, pickNearbyMatch) +
      text.slice(match.index + match[0].length)
    );
  };
}

/** Picks a different token of the same lexical class as `token`, so that the file often still parses. */
function pickSimilarToken(token: string, _: Random, pickNearbyMatch: () => string): string {
  const getTokenClass = (word: string): string =>
    word.replace(/\w+/g, (wordCharacters) => (/^\d/.test(wordCharacters) ? '0' : wordCharacters[0]))[0];
  return (
    Array.from({ length: 10 }, pickNearbyMatch).find(
      (word) => word !== token && getTokenClass(word) === getTokenClass(token),
    ) ?? token
  );
}

const repeatToken = (token: string): string => token.repeat(Math.ceil(REPETITION_LENGTH / token.length));

const MUTATIONS: [number, Mutation][] = [
  [8, (text, random) => text.slice(0, random.nextInt(0, text.length))],
  [2, (text, random) => text.slice(random.nextInt(0, text.length))],
  [
    10,
    createReplacement(
      /[^]/g,
      (token, random) => random.pickItem(['', token]) + random.pickItem(['', ...SPECIAL_CHARACTERS]),
    ),
  ],
  [14, createReplacement(NUMBER, (_, random) => random.pickItem(NUMBERS))],
  [12, createReplacement(NUMBER, (token, random) => String(Math.abs(Number(token) + random.nextInt(-3, 3))))],
  [20, createReplacement(WORD, pickSimilarToken)],
  [
    10,
    createReplacement(WORD, (_, random, pickNearbyMatch) =>
      random.pickItem(['', pickNearbyMatch(), random.pickItem(SPECIAL_VALUES)]),
    ),
  ],
  [
    6,
    createReplacement(GROUP, (token, random, pickNearbyMatch) =>
      random.pickItem([token[0] + token.slice(-1), pickNearbyMatch(), 'null']),
    ),
  ],
  [
    16,
    createReplacement(LINE, (token, random, pickNearbyMatch) =>
      random.pickItem(['', token + token, pickNearbyMatch(), pickNearbyMatch() + token]),
    ),
  ],
];

const REPETITION_MUTATIONS: Mutation[] = [
  createReplacement(/[^]/g, repeatToken),
  createReplacement(/[^]/g, (token, random) => repeatToken(random.pickItem(SPECIAL_CHARACTERS)) + token),
  createReplacement(/\w+\W+/g, repeatToken),
  createReplacement(LINE, repeatToken),
];

/** Applies up to five random mutations to the Latin-1 string `text`. */
export function mutateText(text: string, random: Random): string {
  const mutations = random.generateArray(1, random.pickItem([1, 1, 4]), () => random.pickWeighted(MUTATIONS));
  if (random.nextBoolean(0.02)) mutations.push(random.pickItem(REPETITION_MUTATIONS));
  return mutations.reduce((mutated, mutation) => mutation(mutated, random), text);
}
