import path from 'node:path';
import { groupBy } from '../../core/group-by.ts';

/**
 * Returns a distinct name for each of `modules`, oldest first. Equal names get the shortest directory suffix that
 * tells them apart, and later builds from one directory get a number.
 */
export function computeDisplayNames(modules: readonly { name: string; directory: string }[]): string[] {
  const modulesByName = groupBy(modules, ({ name }) => name);
  const buildCounts = new Map<string, number>();
  return modules.map(({ name, directory }) => {
    const otherDirectories = (modulesByName.get(name) ?? [])
      .map((other) => other.directory)
      .filter((other) => other !== directory);
    let depth = otherDirectories.length > 0 ? 1 : 0;
    while (otherDirectories.some((other) => getSuffix(other, depth) === getSuffix(directory, depth))) depth++;
    const qualifiedName = depth > 0 ? path.join(getSuffix(directory, depth), name) : name;
    const buildNumber = (buildCounts.get(qualifiedName) ?? 0) + 1;
    buildCounts.set(qualifiedName, buildNumber);
    return buildNumber > 1 ? `${qualifiedName} (${buildNumber})` : qualifiedName;
  });
}

function getSuffix(directory: string, depth: number): string {
  return directory.split(path.sep).slice(-depth).join(path.sep);
}
