// Packages the app and the CLI, and tests them outside the checkout. Arguments are passed to Playwright.
import { exitWithError, isOnPath, runOrExit } from './lib/commands.js';
import { XVFB_COMMAND_PREFIX } from './lib/display.ts';
import { NEWEST_LLVM } from './lib/llvm.ts';
import { ensureCorpus } from './setup/corpus.ts';
import { createLlvmRequirement } from './setup/llvm.ts';
import { ensureSystem } from './setup/system.ts';

/** Maps each required command to its Debian package. */
const DESKTOP_TOOLS = {
  'xvfb-run': 'xvfb',
  xauth: 'xauth',
  xdotool: 'xdotool',
  gio: 'libglib2.0-bin',
  'update-mime-database': 'shared-mime-info',
  'update-desktop-database': 'desktop-file-utils',
};

if (!isOnPath('dpkg-deb')) exitWithError('dpkg-deb not found: the release tests require a Debian-based system.');
ensureSystem([
  createLlvmRequirement(NEWEST_LLVM),
  ...Object.entries(DESKTOP_TOOLS).map(([name, apt]) => ({ name, isSatisfied: () => isOnPath(name), apt: [apt] })),
]);
ensureCorpus(NEWEST_LLVM);
runOrExit([process.execPath, 'scripts/package/main.ts']);
// Always use Xvfb, because the tests send keystrokes to native dialogs.
runOrExit([...XVFB_COMMAND_PREFIX, 'playwright', 'test', '--config', 'test/release', ...process.argv.slice(2)]);
