import type { RunConfiguration } from '../../shared/api/programs.ts';
import type { Measurement } from '../../shared/measurement.ts';
import { decodeMeasurement, encodeMeasurement } from './serializers/measurement.ts';
import { decodeRunConfiguration, encodeRunConfiguration } from './serializers/run-configuration.ts';
import type { Store } from './store.ts';

interface NewMeasurement {
  step: number;
  baseline: number;
  runConfiguration: RunConfiguration;
  result: Measurement;
}

/** A row of `measurements`. */
interface MeasurementRecord {
  step: number;
  baseline: number;
  created_at: number;
  launch: string;
  result: string;
}

export function insertMeasurement(store: Store, { step, baseline, runConfiguration, result }: NewMeasurement): void {
  const sql = 'INSERT INTO measurements (step, baseline, created_at, launch, result) VALUES (?, ?, ?, ?, ?)';
  store.run(sql, step, baseline, Date.now(), encodeRunConfiguration(runConfiguration), encodeMeasurement(result));
}

/** Returns the measurements of `module`, oldest first. */
export function selectMeasurements(store: Store, module: number): (NewMeasurement & { createdAt: number })[] {
  const rows = store.all<MeasurementRecord>(
    `SELECT step, baseline, created_at, launch, result FROM measurements
     WHERE step IN (SELECT id FROM steps WHERE module = ?) ORDER BY id`,
    module,
  );
  return rows.map((row) => ({
    step: row.step,
    baseline: row.baseline,
    createdAt: row.created_at,
    runConfiguration: decodeRunConfiguration(row.launch),
    result: decodeMeasurement(row.result),
  }));
}
