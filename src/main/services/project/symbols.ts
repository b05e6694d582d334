import type { Project } from './project.ts';

/** Returns the output of llvm-nm with `flags` for the cache entry `binary`. `name` identifies it in messages. */
export async function listSymbols(
  project: Project,
  name: string,
  binary: string,
  flags: readonly string[],
): Promise<string> {
  const args = [...flags, project.cache.getPath(binary)];
  return (await project.runTool('llvm-nm', args, `list the symbols of ${name}`)).toString();
}
