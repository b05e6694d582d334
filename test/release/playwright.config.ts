import { defineConfig } from '@playwright/test';
import common from '../../playwright.config.ts';

export default defineConfig(common, { testDir: '.', outputDir: '../../test-results/release', timeout: 900_000 });
