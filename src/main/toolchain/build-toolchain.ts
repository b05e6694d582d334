import fs from 'node:fs';
import path from 'node:path';
import {
  BUILD_TOOLS,
  OPTIONAL_BUILD_TOOLS,
  type BuildTool,
  type LlvmInstallation,
  type OptionalBuildTool,
} from '../../shared/toolchain.ts';
import { InputError } from '../core/errors.ts';
import { findLlvm, formatInstallHint, MAX_LLVM_MAJOR, MIN_LLVM_MAJOR, type DiscoveryOptions } from './discovery.ts';

/** The tools that build a project. Bitcode passes between them, so all are of one LLVM version. */
export interface BuildToolchain {
  version: string;
  major: number;
  tools: Record<BuildTool, string> & Partial<Record<OptionalBuildTool, string>>;
}

/** Returns the newest installation that has every tool. */
export async function findBuildToolchain(options: DiscoveryOptions): Promise<BuildToolchain> {
  if (process.platform !== 'linux') {
    throw new InputError({ cause: 'building a project requires Linux', hint: 'Optimize single modules instead.' });
  }
  const installations = (await findLlvm(options)).filter(({ supported }) => supported);
  const completeInstallation = installations.find((llvm) => listMissingBuildTools(llvm).length === 0);
  if (completeInstallation) {
    const tools = Object.fromEntries(
      [...BUILD_TOOLS, ...OPTIONAL_BUILD_TOOLS].map((tool) => [tool, findBuildTool(completeInstallation, tool)]),
    );
    return {
      version: completeInstallation.version,
      major: completeInstallation.major,
      tools: tools as BuildToolchain['tools'],
    };
  }
  const newestInstallation = installations.at(0);
  const cause = newestInstallation
    ? `building a project requires ${listMissingBuildTools(newestInstallation).join(', ')} from LLVM ${newestInstallation.major}`
    : `building a project requires LLVM ${MIN_LLVM_MAJOR} to ${MAX_LLVM_MAJOR}, and none was found`;
  throw new InputError({ cause, hint: formatInstallHint(newestInstallation?.major) });
}

export function listMissingBuildTools(llvm: LlvmInstallation): BuildTool[] {
  return BUILD_TOOLS.filter((tool) => findBuildTool(llvm, tool) === undefined);
}

export function findBuildTool(
  { tools: { opt = '' }, major }: LlvmInstallation,
  tool: BuildTool | OptionalBuildTool | 'llvm-symbolizer' | 'llvm-objdump',
): string | undefined {
  const candidates = [
    path.join(path.dirname(fs.realpathSync(opt)), tool),
    path.join(path.dirname(opt), `${tool}-${major}`),
  ];
  return candidates.find((candidate) => fs.existsSync(candidate));
}
