/** Generates a function of `%v0` with `size` repeated fragments, from block `b0` to block `b<size>`. */
function generateRepeatedFunction(
  size: number,
  generateFragment: (i: number, next: number) => string,
  end = `ret i32 %v${size}`,
): string {
  const fragments = Array.from({ length: size }, (_, i) => generateFragment(i, i + 1));
  return `declare void @g(i32)\ndefine i32 @f(i32 %v0, i32 %x) {\nb0:\n${fragments.join('\n')}\n${end}\n}\n`;
}

/** Generators of functions on which a naive simplifier takes time quadratic in `size`. */
export const LONG_FUNCTION_GENERATORS: Record<string, (size: number) => string> = {
  'identities in straight-line blocks': (size) =>
    generateRepeatedFunction(
      size,
      (i, next) => `%v${next} = add i32 %v${i}, 0\ncall void @g(i32 %v${next})\nbr label %b${next}\nb${next}:`,
    ),
  'constant branches, each determining the next': (size) =>
    generateRepeatedFunction(
      size,
      (i, next) => `%c${i} = icmp eq i32 %v${i}, %v0\nbr i1 %c${i}, label %b${next}, label %l${i}
        l${i}:\ncall void @g(i32 ${i})\nbr i1 undef, label %l${i}, label %b${next}
        b${next}:\n%v${next} = phi i32 [%v${i}, %b${i}], [%x, %l${i}]`,
    ),
  'compares of one value': (size) =>
    generateRepeatedFunction(
      size,
      (i, next) =>
        `%c${i} = icmp ugt i32 %x, ${i >> 1}\nbr i1 %c${i}, label %b${next}, label %e${i}\ne${i}:\nret i32 ${i}\nb${next}:`,
      'ret i32 %v0',
    ),
  diamonds: (size) =>
    generateRepeatedFunction(
      size,
      (i, next) => `%c${i} = icmp slt i32 %v${i}, %x\nbr i1 %c${i}, label %t${i}, label %b${next}
        t${i}:\n%w${i} = mul i32 %v${i}, 3\nbr label %b${next}
        b${next}:\n%v${next} = phi i32 [%v${i}, %b${i}], [%w${i}, %t${i}]`,
    ),
  'cases of one switch': (size) => {
    const joinItems = (formatItem: (i: number) => string, separator: string): string =>
      Array.from({ length: size }, (_, i) => formatItem(i)).join(separator);
    const body = `switch i32 %x, label %out [${joinItems((i) => `i32 ${i}, label %e${i}`, ' ')}]
      ${joinItems((i) => `e${i}:\ncall void @g(i32 ${i})\nbr label %out`, '\n')}\nout:\nret i32 0`;
    return generateRepeatedFunction(0, () => '', body);
  },
  'empty blocks into one phi': (size) =>
    generateRepeatedFunction(
      size,
      (i, next) =>
        `%c${i} = icmp eq i32 %x, ${i}\nbr i1 %c${i}, label %e${i}, label %b${next}\ne${i}:\nbr label %end\nb${next}:`,
      `ret i32 %v0\nend:\n%r = phi i32 ${Array.from({ length: size }, (_, i) => `[${i}, %e${i}]`).join(', ')}\nret i32 %r`,
    ),
};
