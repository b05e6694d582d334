import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { AfterPackContext, Configuration, FileAssociation } from 'electron-builder';
import { BUNDLED_PACKAGES, NOTICES_FILE_NAME } from '../lib/notices.ts';
import { FILE_TYPES } from './file-types.ts';

/** On Linux, the name `hotbench` belongs to the CLI. */
export const LINUX_EXECUTABLE = 'hotbench-app';

/** Cookie encryption is disabled: the app has no cookies, and enabling it prompts for keyring access. */
const FUSES: Configuration['electronFuses'] = {
  runAsNode: false,
  enableNodeOptionsEnvironmentVariable: false,
  enableNodeCliInspectArguments: false,
  enableEmbeddedAsarIntegrityValidation: true,
  onlyLoadAppFromAsar: true,
  grantFileProtocolExtraPrivileges: false,
  resetAdHocDarwinSignature: true,
};

/** macOS and Windows match only the last extension, and the app must not register for JSON, text or gzip files. */
const ASSOCIATIONS = FILE_TYPES.flatMap(({ name, patterns }): FileAssociation[] =>
  patterns.filter((pattern) => /^\*\.\w+$/.test(pattern)).map((pattern) => ({ name, ext: pattern.slice(2) })),
);

/** electron-builder copies the whole Electron distribution, including its default app and any dangling symlinks. */
function removeUnusedFiles({ appOutDir, packager }: AfterPackContext): void {
  const danglingLinks = readdirSync(appOutDir)
    .map((name) => join(appOutDir, name))
    .filter((file) => !existsSync(file));
  for (const file of [...danglingLinks, join(packager.getResourcesDir(appOutDir), 'default_app.asar')]) {
    rmSync(file, { force: true });
  }
}

/** Creates the configuration for the host platform and architecture, using the unpacked Electron in `electronDist`. */
export function createConfiguration(electronDist: string, output: string): Configuration {
  return {
    appId: 'app.hotbench.desktop',
    directories: { output },
    electronDist,
    electronVersion: readFileSync(join(electronDist, 'version'), 'utf8').trim(),
    electronLanguages: ['en-US'],
    electronFuses: FUSES,
    afterPack: removeUnusedFiles,
    extraMetadata: { desktopName: `${LINUX_EXECUTABLE}.desktop` },
    files: [
      'out/{main,preload,renderer}/**',
      `!out/*/${BUNDLED_PACKAGES.fileName}`,
      '!node_modules/node-addon-api',
      '!node_modules/better-sqlite3/{build,deps,src}',
      `!node_modules/better-sqlite3/prebuilds/!(${process.platform}-${process.arch}.node)`,
    ],
    // better-sqlite3 ships Node-API binaries, which Electron loads without a rebuild.
    npmRebuild: false,
    // Stored outside the asar archive, so that a compiler can read the samples.
    extraResources: [
      { from: 'resources', to: '.' },
      'LICENSE',
      'CHANGELOG.md',
      { from: `out/${NOTICES_FILE_NAME}`, to: NOTICES_FILE_NAME },
    ],
    icon: 'resources/icon.png',
    linux: { target: 'dir', executableName: LINUX_EXECUTABLE },
    mac: { target: 'dmg', category: 'public.app-category.developer-tools', fileAssociations: ASSOCIATIONS },
    win: { target: 'nsis', fileAssociations: ASSOCIATIONS },
    // NSIS registers file associations only in a per-machine installation.
    nsis: { perMachine: true },
    publish: null,
  };
}
