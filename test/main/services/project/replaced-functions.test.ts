import { expect, test } from 'vitest';
import { createProject } from '../../../support/projects.ts';

/** With an argument, the replacements change what they return. `strtoul` is the C library's own. */
const SOURCES = {
  'main.c': String.raw`
#include <stdio.h>
#include <stdlib.h>
int offset;
int main(int argc, char **argv) {
  const char *volatile text = "1";
  long wrapped = 0, assembled = 0, imported = 0, original = 0;
  offset = argc - 1;
  for (int i = 0; i < 10000; i++) {
    wrapped += strtol(text, 0, 10);
    assembled += strtoll(text, 0, 10);
    imported += strtod(text, 0);
    original += strtoul(text, 0, 10);
  }
  printf("%ld %ld %ld %ld\n", wrapped, assembled, imported, original);
}`,
  'object.c': `extern int offset;
long __wrap_strtol(const char *text, char **end, int base) { return 1 + offset; }
long long strtoll(const char *text, char **end, int base) { return 1 + 2 * offset; }`,
  'library.c': 'extern int offset; double strtod(const char *text, char **end) { return 1 + 3 * offset; }',
};
const BUILD = [
  'cc -S object.c && cc -c object.s',
  'cc -S -fPIC library.c && cc -shared library.s -o libparse.so',
  "cc -O2 -s -fno-pie -no-pie main.c object.o -Wl,--wrap,strtol -L. -lparse -Wl,-rpath,'$ORIGIN' -o app",
].join(' && ');

test('still calls a C library function that is wrapped, or defined in a native object or another library', async () => {
  const project = createProject(SOURCES);
  const { artifacts } = await project.build(
    { build: BUILD, train: './app' },
    { getSteps: () => [{ passes: ['inline-strto'] }] },
  );
  expect(project.runShell('./app replace')).toBe('20000 30000 40000 10000\n');
  expect(artifacts).toMatchObject([{ name: 'app', appliedCount: 1 }]);
});
