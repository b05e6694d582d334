// node scripts/launch.js SCRIPT.ts [ARGUMENT...]
// Installs the npm packages and a Node version that runs TypeScript, then runs SCRIPT. Plain JavaScript, for Node 20.
import { delimiter, dirname, join } from 'node:path';
import { runOrExit } from './lib/commands.js';
import { ROOT, TOOL_LINK_DIRECTORY } from './lib/paths.js';
import { ensureNode } from './setup/node.js';
import { ensurePackages } from './setup/packages.js';

process.chdir(ROOT);
process.env.HOTBENCH_USERS_NODE ??= process.execPath;
const node = await ensureNode();
process.env.PATH = [dirname(node), join(ROOT, 'node_modules/.bin'), process.env.PATH, TOOL_LINK_DIRECTORY].join(
  delimiter,
);
ensurePackages();
runOrExit([node, ...process.argv.slice(2)]);
