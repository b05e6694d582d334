import { expect, test } from 'vitest';
import { createProject } from '../../../support/projects.ts';

const permissions = ['heap'] as const;

test('with mimalloc, a failed operator new calls the new-handler and throws', async () => {
  const source = String.raw`
    #include <cstdio>
    #include <new>
    int main(int argc, char **) {
      std::size_t size = std::size_t(argc) << 60;
      auto handler = [] { std::puts("handler"); std::set_new_handler(nullptr); };
      void *volatile block = operator new(argc, std::align_val_t(4096));
      std::printf("%zu\n", std::size_t(block) % 4096);
      std::set_new_handler(handler);
      try { block = new char[size]; } catch (std::bad_alloc &) { std::puts("array"); }
      try { block = operator new(size, std::align_val_t(64)); } catch (std::bad_alloc &) { std::puts("aligned"); }
      std::set_new_handler(handler);
      block = operator new(size, std::nothrow);
      std::puts(block ? "allocated" : "null");
    }`;
  const project = createProject({ 'main.cpp': source });
  await project.build({ build: 'c++ -O2 main.cpp -o app', train: './app' }, { options: ['mimalloc'], permissions });
  expect(project.runShell('readelf -d app')).toContain('libmimalloc');
  expect(project.runShell('./app')).toBe('0\nhandler\narray\naligned\nhandler\nnull\n');
});

test("refuses another heap if one of the project's shared libraries is the allocator", async () => {
  const project = createProject({
    'pool.c': `static _Alignas(16) char pool[1 << 20], *next = pool;
      void *malloc(unsigned long size) { return (next += (size + 15) & -16) - ((size + 15) & -16); }
      void free(void *block) {}
      int is_pooled(char *block) { return block >= pool && block < next; }`,
    'main.c': '#include <stdlib.h>\nint is_pooled(char *);\nint main(void) { return !is_pooled(malloc(1)); }',
  });
  const build =
    "cc -S -fPIC pool.c && cc -shared pool.s -o libpool.so && cc -O2 main.c -L. -lpool -Wl,-rpath,'$ORIGIN' -o app";
  await expect(project.build({ build, train: './app' }, { options: ['mimalloc'], permissions })).rejects.toThrow(
    'controls its own heap, through malloc',
  );
});
