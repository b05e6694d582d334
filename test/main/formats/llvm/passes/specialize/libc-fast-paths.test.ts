import { describe, expect, it } from 'vitest';
import { runIr } from '../../../../../support/llvm.ts';
import { compileC, optimizeIr } from '../../../../../support/modules.ts';

const PRELUDE = `
#define _GNU_SOURCE
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>
#define HOT __attribute__((noinline))
`;

/**
 * Runs `pass` on the functions named `hot_*`, and asserts that the program's output does not change. The memory
 * operations of `hot_NAME_A_B` have recorded sizes A and B, in a ratio of 3 to 2.
 */
function runPass(pass: string, source: string, ...flags: string[]) {
  const nodes = ['!{!"function_entry_count", i64 1000}'];
  const addProfile = (definition: string) => {
    const [, first, second] = /@hot_[a-z]+_(\d+)_(\d+)/.exec(definition) ?? [];
    const profiled = definition.replace(/ \{$/m, ' !prof !9000 {');
    if (!first) return profiled;
    nodes.push(`!{!"argument2", i64 5, i64 0, i64 ${first}, i64 3, i64 ${second}, i64 2}`);
    return profiled.replace(/call .*@(llvm\.mem|memcmp|bcmp).*/, `$&, !hotbench.probe !${8999 + nodes.length}`);
  };
  const code = compileC(PRELUDE + source, '-O1', '-w', ...flags).replace(/^define .*@hot_[^]*?^\}/gm, addProfile);
  const input = code + nodes.map((node, index) => `!${9000 + index} = ${node}\n`).join('');
  const { text, remarks } = optimizeIr(input, {
    passes: [pass],
    settings: { 'specialize.price': 0, 'specialize.growth': 100 },
  });
  const expected = runIr(input);
  expect(expected).toMatchObject({ status: 0, stdout: expect.stringMatching(/done\n$/) });
  expect(runIr(text)).toEqual(expected);
  return remarks.filter(({ kind }) => kind === 'applied').map(({ reason }) => reason.replace(/,? (saves|adds) .*/, ''));
}

describe.runIf(process.platform === 'linux' && process.arch === 'x64')('on glibc', () => {
  it('expand-memops matches the library at every size and overlap, and stays inside its operands', () => {
    const sizePairs = ['1_2', '1_3', '3_7', '5_15', '9_31', '17_63', '17_31', '2_30', '64_48'];
    const functions = sizePairs.map(
      (sizes) => `
HOT void hot_copy_${sizes}(char *a, char *b, size_t n) { memcpy(a, b, n); }
HOT void hot_move_${sizes}(char *a, char *b, size_t n) { memmove(a, b, n); }
HOT void hot_fill_${sizes}(char *a, char *b, size_t n) { memset(a, n + 200, n); }
HOT int hot_equal_${sizes}(char *a, char *b, size_t n) { return memcmp(a, b, n) == 0; }`,
    );
    const applied = runPass(
      'expand-memops',
      `${functions.join('')}
typedef void Operation(char *, char *, size_t);
char *pages, *starts[2], *ends[2];
unsigned hash;
HOT void run(Operation *operation, char *a, char *b, size_t n) {
  for (int i = 0; i < 150; i++) starts[0][i] = i, starts[1][i] = ~i, ends[0][~i] = i * 3, ends[1][~i] = i * 7;
  operation(a, b, n);
  for (int i = 0; i < 150; i++) hash = (hash * 31 + starts[0][i]) * 31 + ends[0][~i];
}
HOT void check(Operation *copy, Operation *move, Operation *fill, int (*equal)(char *, char *, size_t)) {
  for (size_t n = 0; n <= 136; n++) {
    run(copy, starts[0], ends[1] - n, n), run(copy, ends[0] - n, starts[1], n);
    run(move, starts[0], starts[0] + 3, n), run(move, ends[0] - n, ends[0] - n - 1, n);
    run(fill, starts[0], 0, n), run(fill, ends[0] - n, 0, n);
    memcpy(ends[1] - n, starts[0], n);
    for (size_t i = 0; i <= n; i++)
      starts[0][i] ^= 1, hash = hash * 31 + equal(starts[0], ends[1] - n, n), starts[0][i] ^= 1;
  }
  printf("%x\\n", hash);
}
int main() {
  pages = mmap(0, 5 * 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int i = 0; i < 2; i++)
    starts[i] = pages + (2 * i + 1) * 4096, ends[i] = starts[i] + 4096, mprotect(starts[i], 4096, PROT_READ | PROT_WRITE);
  ${sizePairs.map((sizes) => `check(${['copy', 'move', 'fill', 'equal'].map((name) => `hot_${name}_${sizes}`)});`).join('')}
  puts("done");
}`,
    );
    expect(applied).toHaveLength(4 * sizePairs.length);
    expect(applied).toEqual(
      expect.arrayContaining([
        'An inline memmove of 1 to 4 bytes',
        'An inline memset of 4 to 16 bytes',
        'An inline bcmp of 16 to 32 bytes',
        'An inline memcpy of 64 or 48 bytes, a word at a time',
      ]),
    );
  });

  it('inline-stdio matches the library for every buffering mode, orientation and thread count', () => {
    const applied = runPass(
      'inline-stdio',
      `
HOT int hot_put(int c, FILE *f) { return putc(c, f); }
HOT int hot_get(FILE *f) { return fgetc(f); }
HOT int hot_text(char *s, FILE *f) { return fputs(s, f); }
HOT int hot_line(char *s) { return puts(s); }
HOT size_t hot_write(char *s, size_t size, size_t n, FILE *f) { return fwrite(s, size, n, f); }
HOT size_t hot_read(char *s, size_t size, size_t n, FILE *f) { return fread(s, size, n, f); }
char text[] = "ab\\ncd\\xff efghijklmnop\\n";
unsigned hash;
HOT void observe(long result, FILE *f) {
  hash = ((hash * 31 + result) * 31 + lseek(fileno(f), 0, SEEK_CUR)) * 31 + fwide(f, 0) + 3 * feof(f) + 7 * ferror(f);
}
HOT void check(int mode) {
  static char buffer[128];
  FILE *f = tmpfile();
  if (mode < 3) setvbuf(f, buffer, mode, sizeof buffer);
  if (mode == 3) fputc('x', f), fputc('y', f), setlinebuf(f);
  if (mode == 4) fputwc(L'x', f);
  for (int i = 0; i < 200; i++) {
    if (mode != 4) observe(hot_put(i * 5 - 300, f), f);
    observe(hot_text(text + i % 21, f), f), observe(hot_write(text, i % 3, i % 7, f), f);
  }
  rewind(f);
  for (int i = 0; i < 900 && mode != 4; i++) {
    char data[24] = {0};
    observe(hot_get(f), f);
    if (i % 9 == 0) ungetc(i, f);
    observe(hot_read(data, i % 3, i % 7, f), f);
    for (int j = 0; j < 24; j++) hash = hash * 31 + data[j];
  }
  fclose(f);
  printf("%x %d\\n", hash, hot_line(text + mode));
}
FILE *shared;
void *write_many(void *unused) {
  for (int i = 0; i < 200000; i++) hot_put('a', shared);
  return 0;
}
int main() {
  for (int mode = 0; mode < 6; mode++) check(mode);
  pthread_t thread;
  shared = tmpfile();
  pthread_create(&thread, 0, write_many, 0), write_many(0), pthread_join(thread, 0);
  printf("%ld done\\n", ftell(shared));
}`,
    );
    expect(applied).toHaveLength(6);
  });

  it.each([[[]], [['-D_FORTIFY_SOURCE=2']]])(
    'expand-printf matches the library at every capacity, with %j',
    (flags) => {
      const formats = ['%d', '%u|%x|%X', '[%5i] [%05d] %02x', '%ld %lu %20lld %zx', '100%% %s%c\\xff%s\\n'];
      const values = ['(int)v', '(int)v, (int)v, (int)v', '(int)v, (int)v, (int)v', 'v, v, v, v', 's, (int)v | 1, s'];
      const functions = formats.map(
        (format, i) => `
HOT void hot_${i}(long v, char *s, size_t n, FILE *f) {
  memset(array, '#', sizeof array);
  results[0] = snprintf(array, n, "${format}", ${values[i]});
  results[1] = sprintf(array + 100, "${format}", ${values[i]});
  results[2] = fprintf(f, "${format}", ${values[i]});
  results[3] = printf("${format}", ${values[i]});
}`,
      );
      const applied = runPass(
        'expand-printf',
        `char array[200]; int results[4];${functions.join('')}
HOT void hot_unsupported(int v) { printf("%'d", v), printf("%-3d", v), printf("%hd", v), printf("%.2d", v), printf("%3s", "a"); }
int main() {
  long values[] = {0, 1, -1, 9, 10, -10, 99, 100, 255, -9999, 99999, 100000, INT_MAX, INT_MIN, LONG_MAX, LONG_MIN};
  char *strings[] = {"", "abc", 0};
  void (*functions[])(long, char *, size_t, FILE *) = {${formats.map((_, i) => `hot_${i}`)}};
  for (int i = 0; i < ${formats.length}; i++)
    for (int j = 0; j < 16; j++)
      for (int n = 0; n < 90; n += n < 24 ? 1 : 9) {
        functions[i](values[j], strings[j % 3], n, stdout);
        unsigned hash = 0;
        for (int k = 0; k < 200; k++) hash = hash * 31 + array[k] + results[k % 4];
        printf(" %x\\n", hash);
      }
  puts("done");
}`,
        ...flags,
      );
      expect(applied).toHaveLength(4 * formats.length);
    },
  );

  it('expand-printf rounds doubles as the library does, in every rounding mode', () => {
    const formats = ['%f', '%.0f', '%.1f', '%8.2lf', '%08.3f', '%.15f', '%g', '%.0g', '%5.14g', '%.17g'];
    const applied = runPass(
      'expand-printf',
      `${formats.map((format, i) => `HOT void hot_${i}(double v) { printf("${format} ", v); }`).join('\n')}
HOT void check(double v) { ${formats.map((_, i) => `hot_${i}(v), hot_${i}(-v);`).join('')} puts(""); }
int main() {
  double values[] = {0, 0.5, 1.5, 2.5, 0.25, 0.125, 0.375, 0.05, 9.9999995, 999999, 1e6, 1e14 - 1, 1e14, 1e15, 0x1p52,
    0x1p52 + 1, 0x1p53, 18446744073709.6, 1e300, 0x1p-68, 0x1p-69, 5e-324, __builtin_inf(), __builtin_nan("")};
  for (int mode = 0; mode < 4; mode++) {
    __builtin_set_flt_rounds(mode);
    for (int i = 0; i < sizeof values / sizeof *values; i++) check(values[i]);
    for (int i = 0; i < 300; i++) check((double)(random() >> i % 31) / (i % 2 ? 1 << i % 23 : random()));
  }
  puts("done");
}`,
    );
    expect(applied).toHaveLength(formats.length);
  });

  it("inline-strto matches the library's value, end pointer and errno", () => {
    const applied = runPass(
      'inline-strto',
      `#include <errno.h>
HOT long hot_long(char *s, char **end) { return strtol(s, end, 10); }
HOT unsigned long hot_unsigned(char *s, char **end) { return strtoull(s, end, 10); }
HOT double hot_double(char *s, char **end) { return strtod(s, end); }
HOT long hot_octal(char *s) { return strtol(s, 0, 8); }
HOT void check(char *s) {
  char *ends[3];
  errno = 0;
  printf("%ld %lu %a %a", hot_long(s, ends), hot_unsigned(s, ends + 1), hot_double(s, ends + 2), hot_double(s, 0));
  printf(" %ld %ld %ld %ld %d\\n", hot_long(s, 0), ends[0] - s, ends[1] - s, ends[2] - s, errno);
}
int main() {
  char *texts[] = {"", " ", "-", ".", "-.", "-0", "-0.0", "+1", ".5", "5.", "1.2.3", "0x1p3", "0X", "1e3", "1.E", "inf", "\\v1",
    "- 1", "999999999999999", "9007199254740993", "999999999999999999", "9223372036854775808", "-18446744073709551616"};
  for (int i = 0; i < sizeof texts / sizeof *texts; i++) check(texts[i]);
  for (int i = 0; i < 4000; i++) {
    char text[24] = {0};
    for (int j = 0; j < i % 23; j++) text[j] = random() % 6 ? '0' + random() % 10 : "...- \\t\\ne,x"[random() % 10];
    check(text);
  }
  puts("done");
}`,
    );
    expect(applied).toHaveLength(3);
  });

  it('inline-ctype matches the library in every thread, and before its own constructor', () => {
    const names = 'isupper islower isalpha isxdigit isspace isprint isgraph isblank iscntrl ispunct isalnum'.split(' ');
    names.push('tolower', 'toupper');
    const applied = runPass(
      'inline-ctype',
      `${names.map((name) => `int ${name}(int); HOT int hot_${name}(int c) { return ${name}(c); }`).join('\n')}
const unsigned short **__ctype_b_loc(void);
void *check(void *table) {
  if (table) *__ctype_b_loc() = table;
  for (int c = -128; c < 256; c++) printf("${'%d '.repeat(names.length)}\\n", ${names.map((name) => `hot_${name}(c)`)});
  printf("%d %d %d\\n", hot_tolower(256), hot_toupper(-129), hot_tolower(INT_MAX));
  return 0;
}
__attribute__((constructor(101))) void check_early() { check(0); }
int main() {
  // As after uselocale, with a locale in which every character is in every class.
  static unsigned short table[384];
  pthread_t thread;
  memset(table, -1, sizeof table);
  pthread_create(&thread, 0, check, table + 128), pthread_join(thread, 0), check(0);
  puts("done");
}`,
    );
    expect(applied).toHaveLength(names.length);
  });
});
