import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'electron-vite';
import { BUNDLED_PACKAGES as license } from './scripts/lib/notices.ts';

export default defineConfig({
  main: {
    build: {
      license,
      rolldownOptions: { input: { index: 'src/main/index.ts', worker: 'src/main/desktop/worker.ts' } },
    },
  },
  preload: {
    // A sandboxed preload script cannot be an ES module.
    build: { license, rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } },
  },
  renderer: { plugins: [vue()], build: { license, reportCompressedSize: false, chunkSizeWarningLimit: Infinity } },
});
