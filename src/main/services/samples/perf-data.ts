import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { importProfile } from '../../core/samples/importers/import-profile.ts';
import { PERF_SCRIPT_IMPORTER } from '../../core/samples/importers/perf-script.ts';
import type { SampleProfile } from '../../core/samples/profile.ts';
import type { InputStream } from '../../platform/input-stream.ts';
import { withTempDirectory } from '../../platform/temp-directory.ts';
import { listBuildIds, runPerfScript } from '../../toolchain/perf.ts';
import type { TaskContext } from '../task-context.ts';

export function importPerfData(
  input: InputStream,
  { signal, warn }: TaskContext,
  keepsMangledNames = false,
): Promise<SampleProfile> {
  return withTempDirectory(async (directory) => {
    const { name, isPlainFile } = input;
    const recording = {
      name,
      path: isPlainFile ? path.resolve(name) : path.join(directory, 'perf.data'),
      signal,
      keepsMangledNames,
    };
    if (!isPlainFile) await fs.promises.writeFile(recording.path, input.chunks);
    const buildIds = await listBuildIds(recording);
    // Importing a chunk is synchronous, so the stream does not accumulate text.
    const text = new Readable({ read() {} });
    runPerfScript(recording, (bytes) => text.push(bytes)).then(
      (diagnostics) => {
        for (const [message] of diagnostics.matchAll(/^Processed .* lost .*/gm)) warn?.(`${name}: perf: ${message}`);
        text.push(null);
      },
      (error: Error) => text.destroy(error),
    );
    const profile = await importProfile(PERF_SCRIPT_IMPORTER, name, text, warn);
    const libraries = profile.libraries.map((library) => ({ ...library, buildId: buildIds.get(library.path) ?? null }));
    return { ...profile, libraries };
  });
}
