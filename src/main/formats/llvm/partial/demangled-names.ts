const DEMANGLED_DEFINITION = /^define [^@\n]{0,999}@(?!")[^\n"]{0,9999}\)(?: const)?\(/m;
const LINE_WITH_CALLEE = /^((?:define|declare|[ \t]+(?:\S+ = )?(?:\w*tail )?(?:call|invoke)) [^@\n]*@)(?!")([^\n"]*)/gm;
const DETECTION_PREFIX_BYTES = 65536;

/** Compiler Explorer demangles symbols without quoting them: `define i32 @square(int)(i32 %0)`. */
export function hasDemangledNames(bytes: Buffer): boolean {
  return DEMANGLED_DEFINITION.test(bytes.toString('latin1', 0, DETECTION_PREFIX_BYTES));
}

/** Quotes the demangled name in each function header and direct call. */
export function quoteDemangledNames(bytes: Buffer): Buffer {
  const text = bytes.toString('latin1').replace(LINE_WITH_CALLEE, (line, prefix: string, rest: string) => {
    const end = findNameEnd(rest);
    return end < 0 ? line : `${prefix}"${rest.slice(0, end)}"${rest.slice(end)}`;
  });
  return Buffer.from(text, 'latin1');
}

/** Returns the offset of the last top-level `(` that follows a C++ parameter list, or -1. */
function findNameEnd(text: string): number {
  let [depth, end] = [0, -1];
  for (const { 0: token, index } of text.matchAll(/\)(?: const| &&?)*(?=\()|[()]/g)) {
    depth += token === '(' ? 1 : -1;
    if (depth === 0 && token !== '(' && text[index + token.length] === '(') end = index + token.length;
  }
  return end;
}
