import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { CACHE_DIRECTORY } from '../../scripts/lib/paths.js';
import type { BenchmarkProject } from './manifest.ts';

const PROJECTS_DIRECTORY = path.join(CACHE_DIRECTORY, 'projects');
const SYSTEM_SOURCES_LIST = '/etc/apt/sources.list.d/debian.sources';

/** Returns the directory of the upstream source of `project`, without Debian's patches. Downloads it once. */
export function ensureSource(project: BenchmarkProject): string {
  const sourceDirectory = path.join(PROJECTS_DIRECTORY, project.name);
  if (fs.existsSync(sourceDirectory)) return sourceDirectory;
  const downloadDirectory = `${sourceDirectory}.download`;
  fs.rmSync(downloadDirectory, { recursive: true, force: true });
  fs.mkdirSync(downloadDirectory, { recursive: true });
  const options = { cwd: downloadDirectory, stdio: 'pipe' } as const;
  execFileSync('apt-get', [...ensureSourceIndex(), 'source', '--download-only', project.package], options);
  execFileSync('sh', ['-c', 'dpkg-source --skip-patches -x *.dsc source'], options);
  fs.renameSync(path.join(downloadDirectory, 'source'), sourceDirectory);
  fs.rmSync(downloadDirectory, { recursive: true });
  return sourceDirectory;
}

/** Returns the apt options for a private index of source packages, so that the system's configuration is unchanged. */
function ensureSourceIndex(): string[] {
  const directory = path.join(PROJECTS_DIRECTORY, 'apt');
  const options = [
    'Dir::Etc::sourcelist=/dev/null',
    `Dir::Etc::sourceparts=${directory}`,
    `Dir::State::lists=${directory}/lists`,
    'Dir::Cache::pkgcache=',
    'Dir::Cache::srcpkgcache=',
  ].flatMap((option) => ['-o', option]);
  fs.mkdirSync(path.join(directory, 'lists/partial'), { recursive: true });
  const sourcesList = fs.readFileSync(SYSTEM_SOURCES_LIST, 'utf8').replaceAll('Types: deb\n', 'Types: deb-src\n');
  fs.writeFileSync(path.join(directory, 'debian.sources'), sourcesList);
  execFileSync('apt-get', [...options, 'update'], { stdio: 'pipe' });
  return options;
}
