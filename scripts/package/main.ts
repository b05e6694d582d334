// Packages the app for the host platform into dist/.
import { rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { build } from 'electron-builder';
import { isOnPath, runOrExit } from '../lib/commands.js';
import { PACKAGE_DIRECTORY } from '../lib/paths.js';
import { writeNotices } from '../lib/notices.ts';
import { ensureElectron } from '../setup/electron.ts';
import { createConfiguration } from './configuration.ts';
import { buildDebianPackage } from './debian.ts';

const ELECTRON_NOTICE =
  'The app runs on Electron. Its licence is in LICENSE.electron.txt, and those of Chromium, Node.js and their parts ' +
  'are in LICENSES.chromium.html.';

// On macOS the executable is in Electron.app/Contents/MacOS.
const electronDist = resolve(dirname(ensureElectron()), process.platform === 'darwin' ? '../../..' : '.');
runOrExit(['npm', 'run', '--silent', 'build']);
writeNotices('out', ['out/main', 'out/preload', 'out/renderer'], ELECTRON_NOTICE);
rmSync(PACKAGE_DIRECTORY, { recursive: true, force: true });
await build({ config: createConfiguration(electronDist, PACKAGE_DIRECTORY), publish: 'never' });

if (process.platform === 'linux') {
  const app = join(PACKAGE_DIRECTORY, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`);
  console.log(`Application directory: ${app}`);
  console.log(
    isOnPath('dpkg-deb') ? `Debian package: ${buildDebianPackage(app)}` : 'Skipped the .deb: dpkg-deb is not on PATH.',
  );
}
