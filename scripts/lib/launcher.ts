import { execFileSync } from 'node:child_process';
import { chmodSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Plugin } from 'vite';
import { ROOT } from './paths.js';

/** The Node executable that runs npm, and therefore Hotbench. Setup may install a newer one for the build tools. */
export const USER_NODE_PATH = process.env.HOTBENCH_USERS_NODE ?? process.execPath;

// A CLI process typically lasts about a second, so these V8 flags reduce inlining and parallel scavenging. Node 20
// also tiers up too early for such a process, and in later versions semi-space growth doubles peak memory. The flags
// are set after the bundle has loaded Node's built-in modules, because they invalidate every code cache. The build
// generates the bundle's code cache; a different Node version ignores it.
const LAUNCHER = `#!/usr/bin/env node
const [{ readFileSync }, Module, { Script }, v8] = ['fs', 'module', 'vm', 'v8'].map((id) => require(id));
const filename = require.resolve('./main.cjs');
const cachedData = readFileSync(__dirname + '/main.bytecode');
module.exports = new Script(Module.wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
const main = (require.cache[filename] = new Module(filename));
module.exports.runInThisContext()(main.exports, require, main, filename, __dirname);
const forVersion = process.version.startsWith('v20.') ? '--interrupt-budget=400000' : '--semi-space-growth-factor=1';
v8.setFlagsFromString('--max-inlined-bytecode-size-cumulative=150 --no-parallel-scavenge ' + forVersion);
`;

/** A code cache is valid only under the flags that it was created with, and the launcher loads it under the defaults. */
const SAVE_BYTECODE = `
require('v8').setFlagsFromString = () => {};
const script = require('./hotbench.cjs');
process.on('exit', () => require('fs').writeFileSync('main.bytecode', script.createCachedData()));
`;

/** V8 compiles functions lazily, so the code cache is created after a run that calls most of them. */
const WARM_UP_ARGS = [
  'optimize',
  join(ROOT, 'resources/samples/packets.ll'),
  '--passes=chain,specialize,chr,prune,outline,partial-inline,simplify',
  `--output=${devNull}`,
];

/** Writes `hotbench.cjs`, the entry point that loads the bundle. */
export const launcher: Plugin = {
  name: 'launcher',
  writeBundle({ dir = '' }) {
    const file = join(dir, 'hotbench.cjs');
    writeFileSync(file, LAUNCHER);
    chmodSync(file, 0o755);
    writeFileSync(join(dir, 'main.bytecode'), '');
    execFileSync(USER_NODE_PATH, ['-', ...WARM_UP_ARGS], { cwd: dir, input: SAVE_BYTECODE });
  },
};
