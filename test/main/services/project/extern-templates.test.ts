import fs from 'node:fs';
import { expect, test } from 'vitest';
import { createProject } from '../../../support/projects.ts';

/** With an argument, it takes the error paths of the same library functions. */
const SOURCE = `
#include <cstdio>
#include <sstream>
#include <string>
struct FailingBuffer : std::streambuf {
  int_type underflow() override { throw 7; }
};
int main(int argc, char **) {
  std::string text(3000, 'a');
  std::istringstream input(text);
  FailingBuffer buffer;
  if (argc > 1) input.std::istream::rdbuf(&buffer);
  long matchCount = 0, index = 0;
  try {
    for (char letter; input.get(letter); index++) matchCount += text.compare(index, 1, "a") == 0;
    std::printf("%ld matches, bad %d\\n", matchCount, input.bad());
    return text.compare(argc > 1 ? 5000 : 0, 1, "a");
  } catch (const std::exception &error) {
    std::puts(error.what());
  }
}
`;

test("links trained copies of libstdc++'s templates, which keep its behavior and are not exported", async () => {
  const project = createProject({ 'main.cpp': SOURCE });
  const { artifacts, warnings } = await project.build({ build: 'c++ -O2 -rdynamic main.cpp -o app', train: './app' });

  expect(warnings).toEqual([]);
  expect(project.runShell('./app')).toBe('3000 matches, bad 0\n');
  expect(project.runShell('./app fail')).toBe(
    '0 matches, bad 1\nbasic_string::compare: __pos (which is 5000) > this->size() (which is 3000)\n',
  );
  const symbols = project.runShell('nm -DC app');
  expect(symbols).not.toMatch(/::compare\(|::get\(|\.copy/);
  // A constructor stores the library's own vtable, so it is not copied.
  expect(symbols).toMatch(/U std::__cxx11::basic_istringstream.*::basic_istringstream/);
  expect(fs.readFileSync(artifacts[0].modulePath!, 'utf8')).toMatch(
    /"branch_weights", i32 (\d, i32 3000|3000, i32 \d)/,
  );
});
