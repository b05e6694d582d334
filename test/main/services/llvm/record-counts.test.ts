import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { prepareCode, prepareWithProfile } from '../../../../src/main/services/llvm/prepare.ts';
import { instrumentAndRecord } from '../../../../src/main/services/llvm/record.ts';
import { createProgramDirectory, getEntryCounts, rankFileFunctions } from '../../../support/programs.ts';

async function recordSource(name: string, source: string, options = {}) {
  const fixture = createProgramDirectory();
  writeFileSync(fixture.path(name), source);
  const recording = await instrumentAndRecord(await prepareCode(fixture.read(name), fixture), options);
  return { ...recording, fixture, annotated: recording.modules[0].annotated };
}

const C_PRELUDE = `${['pthread', 'signal', 'stdio', 'sys/wait', 'unistd'].map((name) => `#include <${name}.h>\n`).join('')}
  volatile int total;
  __attribute__((noinline)) void work(void) { total++; }
  static void repeat(int count) { while (count--) work(); }\n`;

it('gives the counts of -fprofile-generate for extern templates and deep tail calls', async () => {
  const { annotated, fixture } = await recordSource(
    'main.cpp',
    `#include <string>
     [[gnu::noinline]] bool is_odd(long);
     [[gnu::noinline]] bool is_even(long n) { return n == 0 || is_odd(n - 1); }
     bool is_odd(long n) { return n != 0 && is_even(n - 1); }
     int main(int argc, char **) {
       std::string text;
       for (int i = 0; i < 1000 * argc; i++) text.push_back(i);
       return is_odd(text.size() * 3000);
     }`,
  );
  const profile = fixture.profile('clang++-22 -O2 -fprofile-generate main.cpp');
  const { modules } = await prepareWithProfile(fixture.read('main.cpp'), [profile], fixture);
  const ranking = rankFileFunctions(annotated);
  expect(ranking).toEqual(rankFileFunctions(modules[0].annotated));
  expect(ranking.find(({ name }) => name.includes('push_back'))?.entryCount).toBe(1000);
});

it('counts each call once under threads, fork, _exit and exec', async () => {
  const { annotated } = await recordSource(
    'main.c',
    `${C_PRELUDE}
     void (*volatile callback)(void) = work;
     void *run_thread(void *unused) { for (int i = 0; i < 1000000; i++) callback(); return 0; }
     int main(void) {
       pthread_t threads[3];
       for (int i = 0; i < 3; i++) pthread_create(&threads[i], 0, run_thread, 0);
       for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
       if (!fork()) return repeat(1), 0;
       if (!fork()) repeat(20), _exit(0);
       if (!fork()) repeat(300), execlp("true", "true", NULL);
       while (wait(0) > 0);
     }`,
    { environment: { LLVM_PROFILE_FILE: '/dev/null' } },
  );
  expect(getEntryCounts(annotated).work).toBe(3_000_321);
  expect(annotated.bytes.toString()).toMatch(/"VP", i32 0, i64 3000000, i64 -?\d+, i64 3000000\}/);
});

it.each([
  ['dies of', ''],
  ['raises again', 'signal(SIGINT, reraise);'],
])('keeps the profile of a server that %s SIGINT', async (_, setup) => {
  let interrupt;
  const { annotated, status, warnings } = await recordSource(
    'main.c',
    `${C_PRELUDE}
     void reraise(int number) { signal(number, SIG_DFL); raise(number); }
     int main(void) { ${setup} repeat(7); write(1, "ready", 5); for (;;) pause(); }`,
    {
      signal: new AbortController().signal,
      interceptInterrupt: (handler) => (interrupt = handler),
      onOutput: () => interrupt('SIGINT'),
    },
  );
  expect([getEntryCounts(annotated).work, status, warnings]).toEqual([7, 'SIGINT', []]);
});
