import { defineConfig, type Plugin } from 'vite';
import packageJson from './package.json' with { type: 'json' };
import { launcher } from './scripts/lib/launcher.ts';
import { BUNDLED_PACKAGES, writeNotices } from './scripts/lib/notices.ts';

const notices: Plugin = { name: 'notices', writeBundle: ({ dir = '' }) => writeNotices(dir, [dir]) };

const LAZY_SPAWN_ID = '\0late-spawn';

// Commander imports child_process, and transitively Node's networking modules, only for external subcommands (unused).
const lazySpawnPlugin: Plugin = {
  name: 'late-spawn',
  enforce: 'pre',
  resolveId: (id, importer) =>
    id === 'node:child_process' && importer?.includes('/commander/') ? LAZY_SPAWN_ID : null,
  load: (id) =>
    id === LAZY_SPAWN_ID
      ? `export default { spawn: (...args) => require('node:child_process').spawn(...args) };`
      : null,
};

export default defineConfig({
  plugins: [launcher, lazySpawnPlugin, notices],
  publicDir: false,
  ssr: { noExternal: true, external: Object.keys(packageJson.dependencies) },
  build: {
    ssr: 'src/main/cli/main.ts',
    outDir: 'out/cli',
    license: BUNDLED_PACKAGES,
    target: 'node20',
    rolldownOptions: {
      optimization: { inlineConst: { mode: 'all' } },
      // CommonJS starts faster than ES modules, and so does `require` in place of `import()`.
      output: {
        minify: { compress: true, mangle: false, codegen: { removeWhitespace: true } },
        format: 'cjs',
        dynamicImportInCjs: false,
        entryFileNames: 'main.cjs',
        chunkFileNames: '[name].cjs',
      },
    },
  },
});
