import type { Measurement } from '../../../shared/measurement.ts';
import { deserializeMeasurement, serializeMeasurement } from '../../core/benchmark/measurement-json.ts';

/** The `measurements.result` column. */
export function encodeMeasurement(measurement: Measurement): string {
  return JSON.stringify(serializeMeasurement(measurement));
}

export function decodeMeasurement(text: string): Measurement {
  return deserializeMeasurement(JSON.parse(text));
}
