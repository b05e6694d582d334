import type { AssemblyRow } from '../../../shared/api/assembly.ts';
import type { LineSample } from '../code/count-gutter.ts';

export function listRowSamples(rows: readonly AssemblyRow[]): LineSample[] {
  return rows.flatMap(({ fraction }, index) => (fraction ? { line: index + 1, fraction } : []));
}
