import { test as base } from '@playwright/test';
import { App, expect } from '../../scripts/lib/app.ts';

export { App, expect };

export const test = base.extend<{ app: App }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the fixtures that it needs from this pattern.
  app: async ({}, use, testInfo) => {
    const app = new App(testInfo.outputPath());
    await app.start();
    await use(app);
    await app.electron.close();
    expect(app.errors).toEqual([]);
  },
});
