import type { RunConfiguration } from '../../shared/api/programs.ts';
import { decodeRunConfiguration, encodeRunConfiguration } from './serializers/run-configuration.ts';
import type { Store } from './store.ts';

/** Run configurations are keyed by `sourcePath`, so that a new build inherits that of the previous build. */
export function selectRunConfiguration(store: Store, sourcePath: string): RunConfiguration | undefined {
  const sql = 'SELECT configuration FROM run_configurations WHERE source_path = ?';
  return store.selectColumn<string>(sql, sourcePath).map(decodeRunConfiguration).at(0);
}

export function upsertRunConfiguration(store: Store, sourcePath: string, configuration: RunConfiguration): void {
  const sql = 'INSERT OR REPLACE INTO run_configurations VALUES (?, ?)';
  store.run(sql, sourcePath, encodeRunConfiguration(configuration));
}
