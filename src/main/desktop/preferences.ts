import fs from 'node:fs';
import { writeOutput } from '../platform/files.ts';
import { deserializePreferences, serializePreferences, type PreferenceValues } from './serializers/preferences.ts';

const LIST_LIMITS = { workspaces: 8, recentFiles: 10, programPaths: 200, sourcePaths: 50 };

/** Per-user settings, stored outside the workspace so that an untrusted workspace cannot select the executables. */
export class Preferences {
  readonly #file: string;
  values: Readonly<PreferenceValues>;

  constructor(file: string) {
    this.#file = file;
    try {
      this.values = deserializePreferences(JSON.parse(fs.readFileSync(file, 'utf8')));
    } catch {
      this.values = deserializePreferences({});
    }
  }

  update(changes: Partial<PreferenceValues>): void {
    this.values = { ...this.values, ...changes };
    try {
      writeOutput(this.#file, `${JSON.stringify(serializePreferences(this.values), null, 2)}\n`);
    } catch (error) {
      // `changes` still apply in memory until the app exits.
      console.error(error);
    }
  }

  /** Moves `entry` to the front of `list`. A group of paths is keyed by its first path. */
  addRecent<List extends keyof typeof LIST_LIMITS>(list: List, entry: PreferenceValues[List][number]): void {
    const getKey = (item: string | string[]): string => (typeof item === 'string' ? item : item[0]);
    const otherEntries = this.values[list].filter((item) => getKey(item) !== getKey(entry));
    this.update({ [list]: [entry, ...otherEntries].slice(0, LIST_LIMITS[list]) });
  }
}
