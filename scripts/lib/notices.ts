import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import packageJson from '../../package.json' with { type: 'json' };
import { ROOT } from './paths.js';

export const NOTICES_FILE_NAME = 'THIRD-PARTY-NOTICES.md';

/** The value for Vite's `build.license`, which lists the packages included in a bundle. */
export const BUNDLED_PACKAGES = { fileName: 'bundled-packages.json' };

interface Notice {
  name: string;
  version: string;
  identifier?: string;
  text?: string;
}

/** Third-party code that is statically linked into a package's binary and not covered by its licence file. */
const STATICALLY_LINKED_NOTICES: Record<string, string> = {
  'better-sqlite3': 'Its binary contains SQLite, which is in the public domain, and node-addon-api.',
  'gecko-profiler-demangle':
    'Its binary contains the Rust crates cpp_demangle, rustc-demangle, msvc-demangler, wasm-bindgen, once_cell and ' +
    "dlmalloc, and parts of Rust's standard library. Each is offered under the MIT licence, among others.",
};

const readText = (...path: string[]): string => readFileSync(join(...path), 'utf8');

/** Collects the notices of the unbundled package `name` and its transitive dependencies. */
function collectInstalledNotices(name: string): Notice[] {
  const packageDirectory = join(ROOT, 'node_modules', name);
  const { version, license, dependencies = {} } = JSON.parse(readText(packageDirectory, 'package.json'));
  const texts = readdirSync(packageDirectory).flatMap((file) =>
    /^licen[cs]e/i.test(file) ? readText(packageDirectory, file).trim() : [],
  );
  const packageNotice = { name, version, identifier: license, text: texts.join('\n\n') };
  return [packageNotice, ...Object.keys(dependencies).flatMap(collectInstalledNotices)];
}

function formatSection({ name, version, identifier, text }: Notice): string {
  const terms = text ? `~~~~\n${text}\n~~~~` : 'The package includes no licence text.';
  return [`## ${name} ${version} (${identifier})`, STATICALLY_LINKED_NOTICES[name], terms].filter(Boolean).join('\n\n');
}

/** Writes the licences of the packages in `bundles` and of the runtime dependencies to `outputDirectory`. */
export function writeNotices(outputDirectory: string, bundles: string[], ...preface: string[]): void {
  const notices = [
    ...bundles.flatMap((bundle): Notice[] => JSON.parse(readText(bundle, BUNDLED_PACKAGES.fileName))),
    ...Object.keys(packageJson.dependencies).flatMap(collectInstalledNotices),
  ];
  const parts = ['# Third-party notices', ...preface, ...new Set(notices.map(formatSection).sort())];
  writeFileSync(join(outputDirectory, NOTICES_FILE_NAME), `${parts.join('\n\n')}\n`);
}
