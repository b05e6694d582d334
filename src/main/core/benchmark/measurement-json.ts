import { z } from 'zod';
import type { Machine } from '../../../shared/machine.ts';
import { METRICS, type MeasuredProgram, type Measurement, type Workload } from '../../../shared/measurement.ts';

const programSchema = z.object({
  name: z.string().optional(),
  sha256: z.string().optional(),
  medianSeconds: z.number(),
  seconds: z.array(z.number()),
  instructions: z.number().optional(),
  codeBytes: z.number().nullable(),
  peakMemoryBytes: z.number().optional(),
});
type ProgramJson = z.output<typeof programSchema>;

/** The output of `measure --json` and the `measurements.result` column. Version 0.1.0 wrote no optional key. */
export const measurementJsonSchema = z.object({
  verdict: z.enum(['faster', 'slower', 'no measurable difference']),
  ratio: z.number(),
  interval: z.tuple([z.number(), z.number()]),
  confidence: z.number(),
  rounds: z.int(),
  status: z.int(),
  before: programSchema,
  after: programSchema,
  metric: z.enum(METRICS).optional(),
  layouts: z.int().optional(),
  buildFlags: z.array(z.string()).optional(),
  workload: z
    .object({ args: z.array(z.string()), inputBytes: z.number(), environmentNames: z.array(z.string()) })
    .optional(),
  machine: z
    .object({ processor: z.string(), processorCount: z.int(), memoryBytes: z.number(), system: z.string() })
    .optional(),
});
type MeasurementJson = z.output<typeof measurementJsonSchema>;

export function serializeMeasurement(measurement: Measurement): MeasurementJson {
  return {
    verdict: measurement.result,
    ratio: measurement.ratio,
    interval: measurement.interval,
    confidence: measurement.confidence,
    rounds: measurement.roundCount,
    status: measurement.exitStatus,
    before: serializeProgram(measurement.before),
    after: serializeProgram(measurement.after),
    metric: measurement.metric,
    layouts: measurement.layoutCount,
    buildFlags: measurement.buildFlags,
    workload: measurement.workload && copyWorkload(measurement.workload),
    machine: measurement.machine && copyMachine(measurement.machine),
  };
}

export function deserializeMeasurement(json: MeasurementJson): Measurement {
  return {
    result: json.verdict,
    ratio: json.ratio,
    interval: json.interval,
    confidence: json.confidence,
    roundCount: json.rounds,
    exitStatus: json.status,
    before: deserializeProgram(json.before),
    after: deserializeProgram(json.after),
    metric: json.metric ?? 'time',
    layoutCount: json.layouts ?? 1,
    buildFlags: json.buildFlags,
    workload: json.workload,
    machine: json.machine,
  };
}

function serializeProgram(program: MeasuredProgram): ProgramJson {
  const { name, sha256, medianSeconds, seconds, instructionCount, codeBytes, peakMemoryBytes } = program;
  return { name, sha256, medianSeconds, seconds, instructions: instructionCount, codeBytes, peakMemoryBytes };
}

function deserializeProgram({ instructions, ...json }: ProgramJson): MeasuredProgram {
  return { ...json, instructionCount: instructions };
}

function copyWorkload({ args, inputBytes, environmentNames }: Workload): MeasurementJson['workload'] {
  return { args, inputBytes, environmentNames };
}

function copyMachine({ processor, processorCount, memoryBytes, system }: Machine): MeasurementJson['machine'] {
  return { processor, processorCount, memoryBytes, system };
}
