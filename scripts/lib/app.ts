import { join } from 'node:path';
import { _electron, expect as baseExpect, type ElectronApplication, type Locator, type Page } from '@playwright/test';
import type { Core } from 'cytoscape';
import { ELECTRON_ARGUMENTS, getElectronExecutable } from './electron.ts';
import { ROOT } from './paths.js';
import { assertDefined } from '../../src/main/core/errors.ts';
import type { Reply } from '../../src/shared/api/call.ts';
import type { CallName, Input, Output } from '../../src/shared/api/index.ts';

/** Set here because the benchmarks use `App` without Playwright's configuration. */
const TIMEOUT_MS = Number(process.env.HOTBENCH_E2E_TIMEOUT_MS ?? 120_000);

export const expect = baseExpect.configure({ timeout: TIMEOUT_MS });

/** Drives the Electron app with an isolated workspace. Only the native file dialogs are stubbed. */
export class App {
  electron!: ElectronApplication;
  page!: Page;
  /** Uncaught exceptions and console errors from the renderer. A test fails unless this is empty at its end. */
  readonly errors: string[] = [];
  /** Contains the app's user data and the files that the test creates. */
  readonly directory: string;

  constructor(directory: string) {
    this.directory = directory;
  }

  async start(...files: string[]): Promise<void> {
    this.electron = await _electron.launch({
      executablePath: getElectronExecutable(),
      args: [...ELECTRON_ARGUMENTS, `--user-data-dir=${join(this.directory, 'user-data')}`, ROOT, ...files],
    });
    await this.attachPage(await this.electron.firstWindow());
  }

  protected async attachPage(page: Page): Promise<void> {
    this.page = page;
    this.page.setDefaultTimeout(TIMEOUT_MS);
    this.page.on('pageerror', (error) => this.errors.push(String(error.stack)));
    this.page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
    await this.waitUntilIdle();
  }

  async restart(...files: string[]): Promise<void> {
    await this.waitUntilIdle();
    await this.electron.close();
    await this.start(...files);
  }

  /** Waits until the renderer has no pending request or layout. */
  async waitUntilIdle(): Promise<void> {
    await expect(this.page.locator('footer')).toHaveAttribute('aria-busy', 'false');
    await expect(this.page.locator('[aria-busy=true]')).toHaveCount(0);
  }

  async resizeWindow(width: number, height: number): Promise<void> {
    await this.electron.evaluate(
      ({ BrowserWindow }, [width, height]) => BrowserWindow.getAllWindows()[0].setContentSize(width, height),
      [width, height],
    );
  }

  /** Stubs the open and save dialogs to return `files`. */
  async stubFileDialogs(...files: string[]): Promise<void> {
    await this.electron.evaluate(({ dialog }, filePaths) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath: filePaths[0] });
    }, files);
  }

  /** Invokes the API call `name` through the preload bridge. Throws if it fails. */
  async call<Name extends CallName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    const text = await this.page.evaluate<string>(`hotbench.call(...${JSON.stringify([name, input])})`);
    const reply: Reply<Output<Name>> = JSON.parse(text);
    if (reply.ok) return reply.value;
    throw new Error(reply.failure.message);
  }

  getButton(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  getDialog(): Locator {
    return this.page.getByRole('dialog');
  }

  async open(...files: string[]): Promise<void> {
    await this.stubFileDialogs(...files);
    await this.getButton('Open').click();
    await expect(this.page.getByRole('alert').or(this.getDialog()).or(this.getGraph()).first()).toBeVisible();
    await this.waitUntilIdle();
  }

  async drop(...files: string[]): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await session.send('Input.dispatchDragEvent', { type, x: 400, y: 300, data });
  }

  async openSample(title: string): Promise<void> {
    await this.page.getByRole('button', { name: title }).last().click();
    await expect(this.getGraph()).toBeVisible();
  }

  /** Returns the exported file's path. */
  async export(name: string): Promise<string> {
    const file = join(this.directory, name);
    await this.stubFileDialogs(file);
    await this.getButton('Export').click();
    await expect(this.page.getByText(`Exported to ${file}`)).toBeVisible();
    return file;
  }

  async showTab(name: string): Promise<void> {
    await this.page.getByRole('tab', { name }).click();
    await this.waitUntilIdle();
  }

  async selectFunction(name: string): Promise<void> {
    await this.page.getByLabel('Filter functions').fill(name);
    await this.waitUntilIdle();
    await this.page.getByLabel('Functions by weight').getByTitle(name, { exact: true }).click();
    await expect(this.page.getByRole('heading', { name, exact: true })).toBeVisible();
    await this.page.getByLabel('Filter functions').clear();
    await this.waitUntilIdle();
  }

  async runPass(
    pass: string,
    scope: 'region' | 'function' | 'module',
    action: 'Run' | 'Preview' = 'Run',
  ): Promise<void> {
    await this.showTab('Passes');
    await this.page.getByRole('group', { name: 'Run on' }).getByRole('button', { name: scope }).click();
    const card = this.page.getByRole('region', { name: pass, exact: true });
    await card.getByRole('button', { name: action, exact: true }).click();
    await this.waitUntilIdle();
  }

  getGraph(): Locator {
    return this.page.getByRole('img', { name: /^Graph of / });
  }

  /** Returns the nodes rendered by Cytoscape, with their centres in pixels relative to `getGraph()`. */
  async getRenderedNodes(): Promise<
    { id: string; kind: string; status?: string; selected: boolean; x: number; y: number }[]
  > {
    await this.waitUntilIdle();
    return this.getGraph().evaluate((container) =>
      (container as unknown as { _cyreg: { cy: Core } })._cyreg.cy.nodes('.box').map((box) => ({
        ...box.data('node'),
        ...box.renderedPosition(),
        selected: box.hasClass('selected'),
      })),
    );
  }

  async clickNode(id: string, modifiers: 'Shift'[] = []): Promise<void> {
    await this.getButton('Fit graph').click();
    const { x, y } = assertDefined(
      (await this.getRenderedNodes()).find((node) => node.id === id),
      `node ${id}`,
    );
    await this.getGraph().click({ position: { x, y }, modifiers });
    await this.waitUntilIdle();
  }
}
