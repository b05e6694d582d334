import { z } from 'zod';

/** Lists are ordered most recent first. */
export interface PreferenceValues {
  llvmDirectory: string | null;
  /** The first entry is reopened at startup. */
  workspaces: string[];
  /** The file paths of each recently opened module. */
  recentFiles: string[][];
  /** Stdin files and working directories selected for a program. They stay on the allowlist after a restart. */
  programPaths: string[];
  /** Source files that the user has located. They also stay on the allowlist. */
  sourcePaths: string[];
}

const pathListSchema = z.array(z.string());

/** The contents of settings.json. A missing or invalid key falls back to its default independently. */
const recordSchema = z.object({
  llvmFolder: z.string().nullable().catch(null),
  workspaces: pathListSchema.catch([]),
  recentFiles: z.array(pathListSchema.min(1)).catch([]),
  programPaths: pathListSchema.catch([]),
  sourcePaths: pathListSchema.catch([]),
});

export function serializePreferences(values: PreferenceValues): z.output<typeof recordSchema> {
  const { llvmDirectory, workspaces, recentFiles, programPaths, sourcePaths } = values;
  return { llvmFolder: llvmDirectory, workspaces, recentFiles, programPaths, sourcePaths };
}

/** Throws if `record` is not an object. */
export function deserializePreferences(record: unknown): PreferenceValues {
  const { llvmFolder: llvmDirectory, workspaces, recentFiles, programPaths, sourcePaths } = recordSchema.parse(record);
  return { llvmDirectory, workspaces, recentFiles, programPaths, sourcePaths };
}
