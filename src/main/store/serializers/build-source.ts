import type { BuildSource } from '../builds.ts';

/** The `builds.source` column. */
interface BuildSourceJson {
  path: string;
  directory: string;
  compilerFlags: string[];
  target?: string;
}

export function encodeBuildSource(source: BuildSource | null): string {
  const json: BuildSourceJson | null = source && {
    path: source.path,
    directory: source.directory,
    compilerFlags: source.compilerFlags,
    target: source.target,
  };
  return JSON.stringify(json);
}

export function decodeBuildSource(text: string): BuildSource | null {
  const json: BuildSourceJson | null = JSON.parse(text);
  return json && { path: json.path, directory: json.directory, compilerFlags: json.compilerFlags, target: json.target };
}
