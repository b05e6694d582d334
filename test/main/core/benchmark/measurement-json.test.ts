import { expect, it } from 'vitest';
import {
  deserializeMeasurement,
  measurementJsonSchema,
  serializeMeasurement,
} from '../../../../src/main/core/benchmark/measurement-json.ts';
import { MEASUREMENT, readExpectedOutput } from '../../../support/serializer-inputs.ts';

const RELEASED_JSON = JSON.parse(readExpectedOutput('measure.json'));

it('reads measure.json in the 0.1.0 format, and writes all of its keys', () => {
  expect(deserializeMeasurement(measurementJsonSchema.parse(RELEASED_JSON))).toEqual(MEASUREMENT);
  expect(serializeMeasurement(MEASUREMENT)).toEqual({ ...RELEASED_JSON, metric: 'time', layouts: 1 });
});

it('round-trips the keys that identify the code, the workload and the machine', () => {
  const json = {
    ...RELEASED_JSON,
    after: { ...RELEASED_JSON.after, name: 'b.ll', sha256: 'ab', instructions: 7, peakMemoryBytes: 4096 },
    metric: 'instructions',
    layouts: 16,
    buildFlags: ['-O3'],
    workload: { args: ['1'], inputBytes: 3, environmentNames: ['LANG'] },
    machine: { processor: 'EPYC', processorCount: 2, memoryBytes: 1024, system: 'Linux' },
  };
  expect(serializeMeasurement(deserializeMeasurement(measurementJsonSchema.parse(json)))).toEqual(json);
});
