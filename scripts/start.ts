import { exitWithError, runOrExit } from './lib/commands.js';
import { HAS_DISPLAY } from './lib/display.ts';
import { ELECTRON_ARGUMENTS } from './lib/electron.ts';
import { ensureElectron } from './setup/electron.ts';

const electron = ensureElectron();
runOrExit(['npm', 'run', '--silent', 'build']);
if (!HAS_DISPLAY) exitWithError('Neither DISPLAY nor WAYLAND_DISPLAY is set. The CLI is built at out/cli/hotbench.cjs');
// Paths after `npm start --` are relative to the directory in which npm was invoked.
const app = process.cwd();
process.chdir(process.env.INIT_CWD ?? app);
// Some editors' integrated terminals set this variable, which makes Electron run as plain Node.
delete process.env.ELECTRON_RUN_AS_NODE;
runOrExit([electron, ...ELECTRON_ARGUMENTS, app, ...process.argv.slice(2)]);
