import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test as base } from '@playwright/test';
import { ELECTRON_ARGUMENTS } from '../../scripts/lib/electron.ts';
import { PACKAGE_DIRECTORY } from '../../scripts/lib/paths.js';
import { NOTICES_FILE_NAME } from '../../scripts/lib/notices.ts';
import { optimizeSqlite } from '../e2e/chr-workflow.ts';
import { CorpusProgram } from '../support/corpus.ts';
import { setUpTempDirectory, USER_ENVIRONMENT } from './environment.ts';
import { PackagedApp } from './packaged-app.ts';

const getTempPath = setUpTempDirectory();
const getInstalledPath = (path: string) => getTempPath('root', path);
const getExecutable = () => getInstalledPath('usr/bin/hotbench-app');

/** Returns the environment of a desktop session in which only the Hotbench package is installed. */
const createDesktopEnvironment = (home: string) => ({
  ...USER_ENVIRONMENT,
  PATH: [getTempPath('bin'), USER_ENVIRONMENT.PATH].join(delimiter),
  WAYLAND_DISPLAY: '',
  GTK_USE_PORTAL: '0',
  LANGUAGE: 'en',
  XDG_CONFIG_HOME: join(home, 'config'),
  XDG_DATA_HOME: getInstalledPath('usr/share'),
});

const test = base.extend<{ app: PackagedApp }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the fixtures that it needs from this pattern.
  app: async ({}, use, { testId }) => {
    const home = getTempPath(testId);
    mkdirSync(home);
    // The fuses make the app ignore both variables.
    const ignoredVariables = { ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '--require=./absent.js' };
    const app = new PackagedApp(home, getExecutable(), { ...createDesktopEnvironment(home), ...ignoredVariables });
    await use(app);
    await app.kill();
    expect(app.errors).toEqual([]);
  },
});

test.beforeAll(() => {
  const [deb] = globSync(join(PACKAGE_DIRECTORY, '*.deb'));
  execFileSync('dpkg-deb', ['--extract', deb, getTempPath('root')]);
  // Emulate the dpkg triggers that run on installation.
  execFileSync('update-mime-database', [getInstalledPath('usr/share/mime')], {
    env: createDesktopEnvironment(getTempPath()),
  });
  execFileSync('update-desktop-database', [getInstalledPath('usr/share/applications')]);
  mkdirSync(getTempPath('bin'));
  const launcher = `#!/bin/sh\nexec '${getExecutable()}' ${ELECTRON_ARGUMENTS.join(' ')} "$@"\n`;
  writeFileSync(getTempPath('bin/hotbench-app'), launcher, { mode: 0o755 });
});

test('has the release fuse configuration', () => {
  const fuses = execFileSync('electron-fuses', ['read', '--app', getExecutable()], {
    encoding: 'utf8',
    env: { PATH: process.env.PATH },
  });
  const disabledFuses = [
    'RunAsNode',
    'EnableNodeOptionsEnvironmentVariable',
    'EnableNodeCliInspectArguments',
    'GrantFileProtocolExtraPrivileges',
  ];
  const enabledFuses = ['OnlyLoadAppFromAsar', 'EnableEmbeddedAsarIntegrityValidation'];
  for (const name of disabledFuses) expect(fuses).toContain(`${name} is Disabled`);
  for (const name of enabledFuses) expect(fuses).toContain(`${name} is Enabled`);
});

test('includes the licences of bundled third-party code', () => {
  for (const file of ['LICENSE.electron.txt', 'LICENSES.chromium.html', 'resources/LICENSE']) {
    expect(existsSync(getInstalledPath(`opt/hotbench/${file}`)), file).toBe(true);
  }
  const notices = readFileSync(getInstalledPath(`opt/hotbench/resources/${NOTICES_FILE_NAME}`), 'utf8');
  for (const name of ['better-sqlite3', 'cytoscape', 'zod']) expect(notices).toContain(`## ${name} `);
  expect(notices).not.toContain('no licence text');
});

test('runs CHR on SQLite, undoes, redoes, and exports a program with the expected output', async ({ app }) => {
  const sqlite = new CorpusProgram('sqlite');
  await app.start('--inspect=0', sqlite.profiledPath);
  await expect(app.getGraph()).toBeVisible();
  await optimizeSqlite(app, sqlite);
  expect(app.log).not.toContain('Debugger listening');
  expect(await app.close()).toBe(0);

  await app.start();
  await expect(app.page.getByText('Step 1 of 1')).toBeVisible();
});

test('opens every sample', async ({ app }) => {
  await app.start();
  const samples = await app.call('listSamples', {});
  expect(samples.length).toBeGreaterThan(2);
  for (const { paths } of samples) expect(await app.call('openFiles', { paths })).toMatchObject({ kind: 'opened' });
});

test('opens files by association in the existing window, and demangles names', async ({ app }) => {
  await app.start();
  const openByAssociation = (file: string) =>
    execFileSync('gio', ['open', file], { env: createDesktopEnvironment(app.directory), stdio: 'ignore' });

  const ir = join(app.directory, 'größe und form.ll');
  writeFileSync(ir, 'define void @_ZN3geo5Shape4areaEi(i32 %n) {\n  ret void\n}\n');
  openByAssociation(ir);
  await expect(app.page.getByLabel('Functions by weight')).toContainText('geo::Shape::area');
  await app.waitUntilIdle();

  const dump = join(app.directory, 'ion.json.gz');
  copyFileSync(getInstalledPath('opt/hotbench/resources/samples/orders.ion.json.gz'), dump);
  openByAssociation(dump);
  await expect(app.page).toHaveTitle(/ion\.json/);
});
