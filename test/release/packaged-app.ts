import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { chromium, expect } from '@playwright/test';
import { ELECTRON_ARGUMENTS } from '../../scripts/lib/electron.ts';
import { App } from '../e2e/app.ts';

const runXdotool = async (...args: string[]) =>
  (await promisify(execFile)('xdotool', args, { timeout: 120_000 })).stdout;

/** The fuses prevent attaching to the main process, so only the page is automated and native dialogs are not stubbed. */
export class PackagedApp extends App {
  readonly #executable: string;
  readonly #environment: NodeJS.ProcessEnv;
  #process!: ChildProcess;
  #closed!: Promise<unknown[]>;
  /** The process's stderr. */
  log = '';

  constructor(directory: string, executable: string, environment: NodeJS.ProcessEnv) {
    super(directory);
    this.#executable = executable;
    this.#environment = environment;
  }

  override async start(...args: string[]) {
    const options = { cwd: this.directory, env: this.#environment };
    this.#process = spawn(this.#executable, [...ELECTRON_ARGUMENTS, '--remote-debugging-port=0', ...args], options);
    this.#closed = once(this.#process, 'close');
    this.log = '';
    this.#process.stdout!.resume();
    this.#process.stderr!.on('data', (text) => (this.log += text));
    const endpointPattern = /DevTools listening on (ws:\/\/127\.0\.0\.1:\S+)\n/;
    await expect.poll(() => this.log).toMatch(endpointPattern);
    const [context] = (await chromium.connectOverCDP(endpointPattern.exec(this.log)![1])).contexts();
    await this.attachPage(context.pages()[0] ?? (await context.waitForEvent('page')));
  }

  /** Closes the window, and returns the app's exit status. */
  async close() {
    await this.page.close();
    return (await this.#closed)[0];
  }

  kill() {
    this.#process.kill('SIGKILL');
    return this.#closed;
  }

  override async export(name: string) {
    const file = join(this.directory, name);
    await this.getButton('Export').click();
    const searchArgs = ['search', '--onlyvisible', '--name', '^Export'];
    const dialog = (await runXdotool(...searchArgs.toSpliced(1, 0, '--sync'))).trim();
    await runXdotool('windowfocus', '--sync', dialog, 'key', 'ctrl+a', 'type', file);
    // GTK ignores Save until it has validated the file name, so retry.
    await expect(async () => {
      await runXdotool('key', 'alt+s');
      await expect(runXdotool(...searchArgs)).rejects.toThrow();
    }).toPass({ timeout: 60_000, intervals: [500] });
    await expect(this.page.getByText(`Exported to ${file}`)).toBeVisible();
    return file;
  }
}
