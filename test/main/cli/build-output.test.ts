import { expect, test } from 'vitest';
import { formatBuildResult } from '../../../src/main/cli/build-summary.ts';
import { serializeBuildResult } from '../../../src/main/cli/serializers/build.ts';
import { formatJson } from '../../../src/main/cli/serializers/json.ts';
import { renderBuildReport } from '../../../src/main/report/build-page.ts';
import type { TimingComparison } from '../../../src/shared/measurement.ts';
import type { BuildResult, VariantMeasurement } from '../../../src/shared/project.ts';

const PLAIN: VariantMeasurement = {
  variant: 'plain',
  medianSeconds: 0.5,
  intervalSeconds: [0.49, 0.51],
  codeBytes: 2048,
  peakMemoryBytes: 3 << 20,
  comparisons: [],
};
const TIMING: TimingComparison = { result: 'faster', ratio: 0.8, interval: [0.78, 0.82], confidence: 0.99 };
const GAIN = { baseline: 'plain', ...TIMING } as const;

const RESULT: BuildResult = {
  directory: '/project',
  commands: { build: 'make', train: './app <b>.txt', check: 'make check' },
  compiler: 'clang 22.1.8',
  artifacts: [
    {
      name: '<i>app',
      status: 'optimized',
      unitCount: 3,
      trainedUnitCount: 2,
      lto: 'full',
      appliedCount: 4,
      missedCount: 5,
      modulePath: 'app.ll',
      debugPath: 'app.debug',
      steps: [{ passes: ['chr'], function: 'f' }],
      skippedSteps: [{ index: 0, reason: 'There is no function f.' }],
    },
  ],
  installedVariant: 'hotbench',
  options: ['probes', 'o3'],
  trials: [
    {
      title: 'CHR in <b>f',
      category: 'passes',
      status: 'dropped',
      ratio: 1.02,
      roundCount: 3,
      reason: null,
      stepsByArtifact: {},
      options: [],
    },
  ],
  comparison: {
    command: './app <b>.txt',
    machine: { processor: 'Example', processorCount: 2, memoryBytes: 2 ** 30, system: 'Linux' },
    roundCount: 16,
    isOutputCompared: true,
    contributions: [
      { title: 'Default pipeline', category: 'passes', ...TIMING },
      { title: 'BOLT', category: 'options', ...TIMING, ratio: 0.9 },
      { title: '-O3 at the link', category: 'options', ...TIMING, ratio: 1.1, result: 'slower' },
    ],
    offers: [{ option: 'mimalloc', addedMemoryBytes: 4 << 20, ...TIMING }],
    variants: [
      PLAIN,
      {
        ...PLAIN,
        variant: 'pgo-lto',
        medianSeconds: 0.404,
        intervalSeconds: [0.39, 0.41],
        comparisons: [{ ...GAIN, interval: [...GAIN.interval] }],
      },
      {
        ...PLAIN,
        variant: 'hotbench',
        medianSeconds: 0.4,
        intervalSeconds: [0.39, 0.41],
        comparisons: [
          { ...GAIN, interval: [...GAIN.interval] },
          {
            baseline: 'pgo-lto',
            result: 'no measurable difference',
            ratio: 0.99,
            interval: [0.97, 1.01],
            confidence: 0.99,
          },
        ],
      },
    ],
  },
  notes: ['A note.'],
  warnings: ['A warning.'],
  stageSeconds: { build: 1.5 },
};

test('writes the documented JSON', async () => {
  await expect(formatJson(serializeBuildResult(RESULT))).toMatchFileSnapshot('../../fixtures/serializers/build.json');
});

test('calls only a difference beyond the noise a gain', () => {
  const text = formatBuildResult(RESULT);
  expect(text).toContain("takes 20.0% less time (−22.0% to −18.0%) than with the project's own flags");
  expect(text).toMatch(/no measurable difference in time \(−3\.0% to \+1\.0%\) from .*PGO with LTO/);
  const noisyResult = structuredClone(RESULT);
  noisyResult.comparison!.variants[2].comparisons[1].interval = [0.1, 9];
  expect(formatBuildResult(noisyResult)).toContain('needs a larger budget');
  expect(formatBuildResult({ ...RESULT, comparison: null })).toContain('was not timed');
});

test('opens the report with the comparison, and keeps names and commands as text', () => {
  const html = renderBuildReport(RESULT);
  expect(html).toMatch(/<main><section id="result">.*20\.0% less time.*<table>/s);
  expect(html).not.toMatch(/<[bi]>/);
});

test('reports the gains of each kind of choice apart, and an offer with its costs', () => {
  const text = formatBuildResult(RESULT);
  expect(text).toContain('IR passes −20.0%, Build options −1.0%.');
  expect(text).toMatch(/--allow heap: .*−20\.0%.*memory by \+4\.0 MiB\. The program then needs the mimalloc/);
  expect(renderBuildReport(RESULT)).toContain(
    '<span style="width: 72.0%"></span><span class="loss" style="width: 7.2%">',
  );
});
