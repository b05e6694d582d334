const OPERATOR = String.raw`\boperator\s*(?:\(\)|\[\]|<=>|<<=?|>>=?|->\*?|[<>]=?|"" ?\w+)|\boperator [\w:]+(?:\[\])?`;
const TOKEN = new RegExp(String.raw`${OPERATOR}|\(anonymous namespace\)|\[abi:\w+\]|->| as |::|\w+|[^]`, 'g');
const QUALIFIERS = /^(?: |const|volatile|restrict|&)$/;
const TYPE_START = /(?:^|[<&*([ ])$/;

/** Drops the return type, template arguments, parameters and qualifiers from a demangled name. */
export function shortenDemangledName(demangled: string): string {
  // One entry per open bracket: true if it is preserved, as in Rust's `<Type as Trait>::method`.
  const bracketStack: boolean[] = [];
  let elidedDepth = 0;
  let isAfterParameters = false;
  let text = '';
  for (const [token] of demangled.matchAll(TOKEN)) {
    if ('<([{'.includes(token)) {
      const isPreserved =
        elidedDepth === 0 &&
        (token === '{' || token === '[' || (TYPE_START.test(text.slice(-1)) && !hasOperatorSuffix(text)));
      bracketStack.push(isPreserved);
      if (isPreserved) text += token;
      else if (elidedDepth++ === 0) text = text.replace(/::$/, '');
    } else if ('>)]}'.includes(token)) {
      if (bracketStack.pop() ?? true) text += token;
      else isAfterParameters = --elidedDepth === 0 && token === ')';
    } else if (elidedDepth === 0 && !token.startsWith('[abi:') && !(isAfterParameters && QUALIFIERS.test(token))) {
      isAfterParameters = false;
      if (token !== ' ' || bracketStack.length > 0) text += token;
      else if (!hasOperatorSuffix(text)) text = '';
    }
  }
  return text || demangled;
}

function hasOperatorSuffix(text: string): boolean {
  return /\boperator\W*$/.test(text.slice(-16));
}
