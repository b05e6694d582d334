import fs from 'node:fs';
import path from 'node:path';
import { decodeUtf8, type ProfileRecord } from '../../../formats/llvm/annotation/profile-text.ts';

/**
 * Returns the source paths in `records` that may denote the file `modulePath`: those that share the most trailing
 * components with it. Returns none if `records` have `modulePath` itself. Several results are ambiguous.
 */
export function findEquivalentPaths(modulePath: string, records: readonly ProfileRecord[]): string[] {
  const sources = new Set(records.flatMap(({ source }) => source ?? []));
  if (sources.has(modulePath)) return [];
  const moduleComponents = splitReversed(modulePath);
  const candidates = [...sources].flatMap((source) => {
    const components = splitReversed(source);
    const maxLength = Math.min(components.length, moduleComponents.length);
    let length = 0;
    while (length < maxLength && components[length] === moduleComponents[length]) length++;
    const isOtherFile = length === 0 || (length < maxLength && hasDifferentContent(source, modulePath));
    return isOtherFile ? [] : [{ source, length }];
  });
  const maxSharedLength = Math.max(...candidates.map(({ length }) => length));
  return candidates.filter(({ length }) => length === maxSharedLength).map(({ source }) => source);
}

function splitReversed(filePath: string): string[] {
  const components = path.posix.normalize(filePath.replaceAll('\\', '/')).split('/');
  return components.filter((component) => component !== '' && component !== '..').reverse();
}

/** False unless both paths are existing files. */
function hasDifferentContent(...paths: [string, string]): boolean {
  const files = paths.map(decodeUtf8);
  const areRegularFiles = files.every((file) => fs.existsSync(file) && fs.statSync(file).isFile());
  return areRegularFiles && !fs.readFileSync(files[0]).equals(fs.readFileSync(files[1]));
}
