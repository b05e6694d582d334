import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/paths.js';
import { CHANNELS } from '../../src/shared/api/channels.ts';
import { runCli } from '../support/cli.ts';
import { expect, test, type App } from './app.ts';

const PACKETS = join(ROOT, 'resources/samples/packets.ll');

/** Chromium logs a console error for each blocked request. */
const clearConsoleErrors = (app: App) => app.errors.splice(0);

test('isolates the page, and exposes only the preload bridge', async ({ app }) => {
  const preferences = await app.electron.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0].getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    nodeIntegrationInSubFrames: false,
    webSecurity: true,
    webviewTag: false,
    allowRunningInsecureContent: false,
    experimentalFeatures: false,
  });
  expect(await app.page.evaluate('[typeof require, typeof process]')).toEqual(['undefined', 'undefined']);
  expect(await app.page.evaluate('Object.keys(hotbench).sort()')).toEqual(['acceptDrop', 'call', 'on']);
  expect(await app.page.evaluate('Notification.requestPermission()')).toBe('denied');
});

test('blocks inline, data: and eval scripts', async ({ app }) => {
  await app.page.evaluate(`
    var blocked = [];
    addEventListener('securitypolicyviolation', (event) => blocked.push(event.blockedURI));
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    document.body.append(Object.assign(document.createElement('script'), { src: 'data:,window.ran = true' }));
    setTimeout('window.ran = true');
  `);
  await expect.poll(() => app.page.evaluate('blocked.sort()')).toEqual(['data', 'eval', 'inline']);
  expect(await app.page.evaluate('window.ran')).toBeUndefined();
  clearConsoleErrors(app);
});

test('serves only the renderer bundle', async ({ app }) => {
  const paths = ['index.html', '../main/index.js', '%2e%2e/main/index.js', '..%2fmain%2findex.js'];
  const statuses = await app.electron.evaluate(
    ({ net }, paths) => Promise.all(paths.map(async (path) => (await net.fetch(`hotbench://app/${path}`)).status)),
    paths,
  );
  expect(statuses).toEqual([200, 404, 404, 404]);
});

test('blocks navigation, new windows and network connections', async ({ app }) => {
  let connectionCount = 0;
  const server = createServer((socket) => (connectionCount++, socket.destroy())).listen(0, '127.0.0.1');
  const datagrams = createSocket('udp4', () => connectionCount++).bind(0, '127.0.0.1');
  await Promise.all([once(server, 'listening'), once(datagrams, 'listening')]);
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  try {
    const outcomes = await app.page.evaluate(
      async ([host, udpPort]) => {
        const peer = new RTCPeerConnection({
          iceServers: [
            { urls: `stun:127.0.0.1:${udpPort}` },
            { urls: `turn:${host}?transport=tcp`, username: 'a', credential: 'b' },
          ],
        });
        peer.createDataChannel('data');
        await peer.setLocalDescription();
        document.head.append(
          Object.assign(document.createElement('link'), { rel: 'preconnect', href: `http://${host}` }),
        );
        await new Promise((resolve) => new WebSocket(`ws://${host}`).addEventListener('error', resolve));
        await new Promise((resolve) => Object.assign(new Image(), { onerror: resolve, src: `http://${host}` }));
        return [await fetch(`http://${host}`).catch(() => 'failed'), window.open(`http://${host}`)];
      },
      [host, datagrams.address().port],
    );
    expect(outcomes).toEqual(['failed', null]);
    const fromMain = await app.electron.evaluate(({ net }, url) => net.fetch(url).catch(String), `http://${host}`);
    expect(fromMain).toContain('ERR_BLOCKED_BY_CLIENT');

    const navigation = await app.electron.evaluate(({ webContents }, url) => {
      const [contents] = webContents.getAllWebContents();
      void contents.executeJavaScript(`location.href = '${url}'`);
      return new Promise((resolve) => contents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)));
    }, `http://${host}`);
    expect(navigation).toBe(true);
    expect(app.electron.windows().map((window) => window.url())).toEqual(['hotbench://app/index.html']);
    expect(connectionCount).toBe(0);
    clearConsoleErrors(app);
  } finally {
    server.close();
    datagrams.close();
  }
});

test('makes no network request from startup to exit', async ({ app }) => {
  const log = join(app.directory, 'net-log.json');
  await app.restart(`--log-net-log=${log}`, PACKETS);
  await app.selectFunction('route');
  await app.runPass('chr', 'function');
  await app.export('packets.ll');
  await app.restart();
  const { constants, events } = JSON.parse(readFileSync(log, 'utf8'));
  const names = new Map(Object.entries(constants.logEventTypes).map(([name, type]) => [type, name]));
  const eventNames: string[] = events.map(({ type }: { type: number }) => names.get(type));
  expect(
    eventNames.filter((name) => /^(URL_REQUEST|REQUEST_ALIVE|HOST_RESOLVER|DNS_TRANS|TCP_|UDP_|PAC_)/.test(name)),
  ).toEqual([]);
});

test('accepts IPC calls only from the app page', async ({ app }) => {
  const response = await app.electron.evaluate(
    async ({ BrowserWindow }, preload) => {
      const foreignWindow = new BrowserWindow({ show: false, webPreferences: { preload } });
      await foreignWindow.loadURL('about:blank');
      return foreignWindow.webContents.executeJavaScript(`hotbench.call('listModules', {}).catch(String)`);
    },
    join(ROOT, 'out/preload/index.cjs'),
  );
  expect(response).toContain(`No handler registered for '${CHANNELS.call}'`);

  const responseAfterNavigation = await app.electron.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows().find((window) => window.isVisible())!;
    await webContents.loadURL('about:blank');
    return webContents.executeJavaScript(`hotbench.call('listModules', {}).catch(String)`);
  });
  expect(responseAfterNavigation).toContain('Unknown IPC sender');
});

test('rejects unknown calls, malformed input, and files that the user did not choose', async ({ app }) => {
  await expect(app.call('constructor', {})).rejects.toThrow('Unknown API call');
  await expect(app.call('listSteps', { module: '1' })).rejects.toThrow('expected number');

  const unauthorizedPath = join(app.directory, 'unchosen.ll');
  writeFileSync(unauthorizedPath, readFileSync(PACKETS));
  expect(await app.page.evaluate(`hotbench.acceptDrop([new File([], ${JSON.stringify(unauthorizedPath)})])`)).toEqual(
    [],
  );
  await expect(app.call('openFiles', { paths: [unauthorizedPath] })).rejects.toThrow('not authorized for read');

  await app.open(unauthorizedPath);
  await expect(app.call('exportModule', { step: 1, path: unauthorizedPath })).rejects.toThrow(
    'not authorized for write',
  );
  const siblingFile = join(app.directory, 'beside.ll');
  await expect(app.call('exportModule', { step: 1, path: siblingFile })).rejects.toThrow('not authorized for write');
  expect(existsSync(siblingFile)).toBe(false);
});

test('runs no tool to open a workspace, a dump or a recipe', async ({ app }) => {
  const [workspace, recipe, llvm, markerFile] = ['theirs.hotbench', 'recipe.json', 'llvm', 'ran'].map((name) =>
    join(app.directory, name),
  );
  // This workspace stores compiler flags.
  const importResult = runCli('import', PACKETS.replace(/ll$/, 'c'), '--cflags=-O1', '--workspace', workspace);
  expect(importResult.status).toBe(0);
  writeFileSync(recipe, JSON.stringify({ hotbenchRecipe: 1, format: 'llvm', steps: [{ passes: ['simplify'] }] }));
  // Every operation that needs LLVM or clang first runs `opt` to query its version.
  mkdirSync(llvm);
  writeFileSync(join(llvm, 'opt'), `#!/bin/sh\ntouch '${markerFile}'\n`, { mode: 0o755 });
  await app.stubFileDialogs(llvm);
  await app.call('chooseLlvmDirectory', {});

  await app.restart(workspace);
  await app.page.getByRole('button', { name: /^packets\.c/ }).click();
  await expect(app.getGraph()).toBeVisible();
  for (const tab of await app.page.getByRole('tab').all()) await tab.click().then(() => app.waitUntilIdle());
  await app.stubFileDialogs(recipe);
  const [path] = await app.call('chooseFilesToOpen', { title: 'Recipe' });
  expect(await app.call('readRecipe', { module: 1, path })).toHaveLength(1);
  for (const { paths } of await app.call('listSamples', {})) await app.call('openFiles', { paths });
  expect(existsSync(markerFile)).toBe(false);

  await app.call('describeToolchain', {});
  expect(existsSync(markerFile)).toBe(true);
});
