import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../../scripts/lib/paths.js';
import { runCli } from '../support/cli.ts';
import { CorpusProgram } from '../support/corpus.ts';
import { expect, test, type App } from './app.ts';
import { launchBrowser } from '../../scripts/lib/browser.ts';

const MARKUP_NAME = '</script><img src=x onerror=alert(1)>';

/** Renames `hottestFunction` to markup, writes the report, and opens it in an offline Chromium window. */
async function checkReport(app: App, module: string, hottestFunction: string) {
  const [input, report] = ["it's here.ll", 'report.html'].map((name) => join(app.directory, name));
  writeFileSync(
    input,
    readFileSync(module, 'utf8').replace(new RegExp(`@${hottestFunction}(?![\\w.])`, 'g'), `@"${MARKUP_NAME}"`),
  );
  const passes = 'chain,chr,prune,outline,simplify';
  expect(
    runCli('optimize', input, '--passes', passes, '-o', join(app.directory, 'out.ll'), '--report', report).status,
  ).toBe(0);
  expect(statSync(report).size).toBeLessThan(5_000_000);

  const browser = await launchBrowser(app.directory);
  const page = await browser.firstWindow();
  await page.goto(pathToFileURL(report).href);
  await expect(page.locator('#hot').getByText(MARKUP_NAME, { exact: true })).toBeVisible();
  await expect(page.locator('#steps summary').getByText(MARKUP_NAME, { exact: true }).first()).toBeVisible();
  await expect(page.locator('#steps details[open] svg').first()).toBeVisible();
  await expect(page.locator('#reproduce pre')).toContainText(`it'"'"'s here.ll'`);
  await expect(page.locator('img, script, link, iframe, [src], [href]:not([href^="#"])')).toHaveCount(0);
  const hasScriptRun = await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    return 'ran' in window;
  });
  expect(hasScriptRun).toBe(false);
  await browser.close();
}

test('the sample’s report escapes markup in a function name', async ({ app }) => {
  await checkReport(app, join(ROOT, 'resources/samples/packets.ll'), 'route');
});

test('the SQLite report is small and opens offline', async ({ app }) => {
  const sqlite = new CorpusProgram('sqlite');
  test.skip(!sqlite.isBuilt, 'The corpus is not built.');
  await checkReport(app, sqlite.profiledPath, 'sqlite3VdbeExec');
});
