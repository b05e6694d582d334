// Uses dpkg-deb directly, because electron-builder's deb target downloads a Ruby runtime.
import { chmodSync, cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import packageJson from '../../package.json' with { type: 'json' };
import { captureOutput, runOrExit } from '../lib/commands.js';
import { ELECTRON_LIBRARIES } from '../lib/electron.ts';
import { LINUX_EXECUTABLE } from './configuration.ts';
import { FILE_TYPES } from './file-types.ts';

const { name, productName, version, description } = packageJson;

const DESKTOP_ENTRY = `[Desktop Entry]
Type=Application
Name=${productName}
Comment=${description}
Exec=${LINUX_EXECUTABLE} %f
Icon=${name}
StartupWMClass=${productName}
Categories=Development;Profiling;
MimeType=${FILE_TYPES.map(({ mime }) => `${mime};`).join('')}
`;

const MIME_TYPES = `<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
${FILE_TYPES.map(
  (type) => `  <mime-type type="${type.mime}">
    <comment>${type.name}</comment>
    <sub-class-of type="${type.parent}"/>
    ${type.patterns.map((pattern) => `<glob pattern="${pattern}"/>`).join('')}
  </mime-type>`,
).join('\n')}
</mime-info>
`;

const formatControlFile = (architecture: string): string => `Package: ${name}
Version: ${version}
Architecture: ${architecture}
Maintainer: The ${productName} authors
Section: devel
Priority: optional
Depends: ${ELECTRON_LIBRARIES.join(', ')}
Recommends: desktop-file-utils, shared-mime-info
Description: ${description}
`;

/** Packages `appDirectory` as a .deb with a desktop entry and MIME associations. Returns the path of the .deb. */
export function buildDebianPackage(appDirectory: string): string {
  const root = join(dirname(appDirectory), 'debian');
  const prepareStagingPath = (path: string): string => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  const architecture = captureOutput(['dpkg', '--print-architecture']);
  const file = join(dirname(appDirectory), `${name}_${version}_${architecture}.deb`);

  cpSync(appDirectory, prepareStagingPath(`opt/${name}`), { recursive: true, verbatimSymlinks: true });
  symlinkSync(`../../opt/${name}/${LINUX_EXECUTABLE}`, prepareStagingPath(`usr/bin/${LINUX_EXECUTABLE}`));
  cpSync('resources/icon.svg', prepareStagingPath(`usr/share/icons/hicolor/scalable/apps/${name}.svg`));
  writeFileSync(prepareStagingPath(`usr/share/applications/${LINUX_EXECUTABLE}.desktop`), DESKTOP_ENTRY);
  writeFileSync(prepareStagingPath(`usr/share/mime/packages/${name}.xml`), MIME_TYPES);
  writeFileSync(prepareStagingPath('DEBIAN/control'), formatControlFile(architecture));
  // Make the files world-readable and writable only by root, regardless of the umask.
  runOrExit(['chmod', '-R', 'u=rwX,go=rX', root]);
  // The sandbox needs this setuid helper where unprivileged user namespaces are restricted, as on Ubuntu.
  chmodSync(prepareStagingPath(`opt/${name}/chrome-sandbox`), 0o4755);
  runOrExit(['dpkg-deb', '--root-owner-group', '-Zgzip', '--build', root, file]);
  rmSync(root, { recursive: true });
  return file;
}
