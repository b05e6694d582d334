import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Downloads and the corpus are stored outside the checkout, so that all clones share them. */
export const CACHE_DIRECTORY = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'hotbench-dev');

/** The CLI entry point written by `npm run build`. */
export const BUILT_CLI = join(ROOT, 'out/cli/hotbench.cjs');

/** The output directory of `npm run package`. */
export const PACKAGE_DIRECTORY = join(ROOT, 'dist');

/** Contains symlinks that give Homebrew's LLVM tools their Debian names, such as `opt-22`. */
export const TOOL_LINK_DIRECTORY = join(CACHE_DIRECTORY, 'bin');
