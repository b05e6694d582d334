import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.js';

const readPage = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const collectLinks = (page: string) =>
  [...readPage(page).matchAll(/\]\((?!https?:)([^)#]+)[^)]*\)/g)].map(([, target]) => join(dirname(page), target));

const manualPages = globSync('docs/**/*.md', { cwd: ROOT });

it.each(['README.md', 'CHANGELOG.md', ...manualPages])('every link in %s resolves to an existing file', (page) => {
  expect(collectLinks(page).filter((target) => !existsSync(join(ROOT, target)))).toEqual([]);
});

it('the README lists every page of the manual', () => {
  expect(manualPages.filter((page) => !collectLinks('README.md').includes(page))).toEqual([]);
});
