import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { test } from '@playwright/test';
import { ROOT } from '../../scripts/lib/paths.js';
import { USER_NODE_PATH } from '../../scripts/lib/launcher.ts';

/** Creates a directory outside the checkout for the calling file's tests. Returns a function that joins paths to it. */
export function setUpTempDirectory() {
  const directory = { path: '' };
  test.beforeAll(() => void (directory.path = mkdtempSync(join(tmpdir(), 'hotbench-release-'))));
  test.afterAll(() => rmSync(directory.path, { recursive: true, force: true }));
  return (...names: string[]) => join(directory.path, ...names);
}

const userPathEntries = process.env.PATH!.split(delimiter).filter((directory) => !directory.startsWith(ROOT));

/** The user's shell environment: the user's Node, and no variables or PATH entries from the checkout or from npm. */
export const USER_ENVIRONMENT = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|HOTBENCH_|INIT_CWD)/.test(name))),
  PATH: [dirname(USER_NODE_PATH), ...userPathEntries].join(delimiter),
};
