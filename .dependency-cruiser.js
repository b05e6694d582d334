const toMainPattern = (...directories) => `^src/main/(${directories.join('|')})/`;

/** The directories of src/main that each one may import, besides itself and src/shared. */
const LAYERS = {
  core: [],
  formats: ['core'],
  platform: ['core'],
  toolchain: ['core', 'platform'],
  store: ['core', 'platform'],
  report: ['core'],
  services: ['core', 'formats', 'platform', 'toolchain', 'report'],
  workbench: ['core', 'formats', 'platform', 'services', 'store', 'report'],
  cli: ['core', 'formats', 'platform', 'services', 'workbench', 'report'],
  desktop: ['core', 'platform', 'services', 'workbench'],
};

/** Declares only types, such as `InputFile`, and names no format. */
const FORMAT_INTERFACE = '^src/main/formats/format\\.ts$';

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    ...Object.entries(LAYERS).map(([layer, allowed]) =>
      forbid(
        `${layer}-imports-lower-layers`,
        { path: toMainPattern(layer) },
        {
          path: '^src/',
          pathNot: [toMainPattern(layer, ...allowed), '^src/shared/', ...(layer === 'core' ? [] : [FORMAT_INTERFACE])],
        },
      ),
    ),
    forbid(
      'formats-are-independent',
      { path: '^src/main/formats/([^/]+)/' },
      { path: '^src/main/formats/([^/]+/|registry)', pathNot: '^src/main/formats/($1|common)/' },
    ),
    forbid(
      'generic-code-imports-no-format',
      { path: '^src/', pathNot: '^src/main/(formats|services/(llvm|project))/' },
      { path: toMainPattern('formats/(llvm|ion|hhvm)') },
    ),
    forbid(
      'core-and-formats-do-no-io',
      { path: toMainPattern('core', 'formats') },
      { path: '^(node:)?(fs|child_process|worker_threads)(/|$)|node_modules/better-sqlite3/' },
    ),
    forbid(
      'electron-only-in-desktop',
      { path: '^src/', pathNot: '^src/(main/(desktop/|index)|preload/)' },
      { path: 'node_modules/electron/' },
    ),
    forbid('shared-imports-no-process-code', { path: '^src/shared/' }, { path: '^src/(main|preload|renderer)/' }),
    forbid('renderer-imports-no-main-code', { path: '^src/renderer/' }, { path: '^src/(main|preload)/' }),
    forbid('renderer-and-shared-import-no-node', { path: '^src/(renderer|shared)/' }, { dependencyTypes: ['core'] }),
    forbid('renderer-ui-is-a-leaf', { path: '^src/renderer/ui/' }, { path: '^src/renderer/(app|features|state)/' }),
    forbid(
      'renderer-state-imports-no-feature',
      { path: '^src/renderer/state/' },
      { path: '^src/renderer/(app|features)/' },
    ),
    forbid('renderer-features-import-no-app', { path: '^src/renderer/features/' }, { path: '^src/renderer/app/' }),
    forbid(
      'renderer-api-is-a-leaf',
      { path: '^src/renderer/api/' },
      { path: '^src/renderer/(app|features|state|ui)/' },
    ),
    forbid('product-imports-no-tooling', { path: '^src/' }, { path: '^(bench|scripts)/' }),
    forbid('only-tests-import-tests', { path: '^(src|bench|scripts)/' }, { path: '^test/' }),
    forbid('no-run-time-cycle', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only', 'type-import'] } }),
  ],
  options: {
    doNotFollow: { path: ['node_modules', '^test/'] },
    tsPreCompilationDeps: true,
    skipAnalysisNotInRules: true,
  },
};
