import { BUILD_OPTIONS } from '../../../shared/build-options.ts';
import type { TimingComparison } from '../../../shared/measurement.ts';
import type { ArtifactResult, BuildComparison, BuildResult, VariantMeasurement } from '../../../shared/project.ts';
import type { TimeBreakdown } from '../../../shared/time.ts';
import { serializeBreakdown, type BreakdownJson } from './time.ts';

interface ArtifactJson {
  path: string;
  status: 'optimized' | 'not-trained' | 'failed';
  units: number;
  trainedUnits: number;
  lto: 'full' | 'thin' | null;
  applied: number;
  missed: number;
  module: string | null;
  debugBinary: string | null;
  skippedSteps: { step: number; reason: string }[];
}

type VariantName = 'plain' | 'pgo-lto' | 'hotbench';

interface TimingJson {
  verdict: string;
  ratio: number;
  interval: [number, number];
  confidence: number;
}

interface TrialJson {
  title: string;
  category: string;
  status: string;
  estimatedRatio: number | null;
  rounds: number;
  reason: string | null;
}

interface VariantJson {
  name: VariantName;
  medianSeconds: number;
  intervalSeconds: [number, number];
  codeBytes: number;
  peakMemoryBytes: number | null;
  against: ({ name: VariantName } & TimingJson)[];
}

interface ComparisonJson {
  command: string;
  machine: { processor: string; processorCount: number; memoryBytes: number; system: string };
  rounds: number;
  outputCompared: boolean;
  builds: VariantJson[];
  contributions: ({ title: string; category: string } & TimingJson)[];
  offers: ({ option: string; allow: string; addedMemoryBytes: number | null } & TimingJson)[];
}

/** The output of `build --json`. */
export interface BuildJson {
  commands: { build: string; train: string | null; check: string | null };
  compiler: string;
  installed: VariantName;
  buildOptions: string[];
  artifacts: ArtifactJson[];
  trials: TrialJson[];
  comparison: ComparisonJson | null;
  /** Absent if time was not sampled. */
  time?: BreakdownJson;
  notes: string[];
  warnings: string[];
  stageSeconds: Record<string, number>;
}

export function serializeBuildResult(result: BuildResult, time?: TimeBreakdown): BuildJson {
  const { build, train, check } = result.commands;
  return {
    commands: { build, train: train ?? null, check: check ?? null },
    compiler: result.compiler,
    installed: result.installedVariant,
    buildOptions: result.options,
    artifacts: result.artifacts.map(serializeArtifact),
    trials: result.trials.map(({ title, category, status, ratio, roundCount, reason }) => {
      return { title, category, status, estimatedRatio: ratio, rounds: roundCount, reason };
    }),
    comparison: result.comparison && serializeComparison(result.comparison),
    time: time && serializeBreakdown(time),
    notes: result.notes,
    warnings: result.warnings,
    stageSeconds: result.stageSeconds,
  };
}

function serializeArtifact(artifact: ArtifactResult): ArtifactJson {
  return {
    path: artifact.name,
    status: artifact.status,
    units: artifact.unitCount,
    trainedUnits: artifact.trainedUnitCount,
    lto: artifact.lto,
    applied: artifact.appliedCount,
    missed: artifact.missedCount,
    module: artifact.modulePath,
    debugBinary: artifact.debugPath,
    skippedSteps: artifact.skippedSteps.map(({ index, reason }) => ({ step: index + 1, reason })),
  };
}

function serializeComparison({
  command,
  machine,
  roundCount,
  isOutputCompared,
  variants,
  contributions,
  offers,
}: BuildComparison): ComparisonJson {
  const { processor, processorCount, memoryBytes, system } = machine;
  return {
    command,
    machine: { processor, processorCount, memoryBytes, system },
    rounds: roundCount,
    outputCompared: isOutputCompared,
    builds: variants.map(serializeVariant),
    contributions: contributions.map(({ title, category, ...timing }) => ({
      title,
      category,
      ...serializeTiming(timing),
    })),
    offers: offers.map(({ option, addedMemoryBytes, ...timing }) => {
      return { option, allow: BUILD_OPTIONS[option].category, addedMemoryBytes, ...serializeTiming(timing) };
    }),
  };
}

function serializeVariant(measurement: VariantMeasurement): VariantJson {
  return {
    name: measurement.variant,
    medianSeconds: measurement.medianSeconds,
    intervalSeconds: measurement.intervalSeconds,
    codeBytes: measurement.codeBytes,
    peakMemoryBytes: measurement.peakMemoryBytes,
    against: measurement.comparisons.map(({ baseline, ...timing }) => ({ name: baseline, ...serializeTiming(timing) })),
  };
}

function serializeTiming({ result, ratio, interval, confidence }: TimingComparison): TimingJson {
  return { verdict: result, ratio, interval, confidence };
}
