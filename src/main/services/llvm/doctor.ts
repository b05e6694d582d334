import fs from 'node:fs';
import path from 'node:path';
import type { LlvmInstallation, LlvmTool, ToolchainReport } from '../../../shared/toolchain.ts';
import { listMissingBuildTools } from '../../toolchain/build-toolchain.ts';
import { findLlvm, findRustc, formatInstallHint, MAX_LLVM_MAJOR, MIN_LLVM_MAJOR } from '../../toolchain/discovery.ts';
import { queryTool, type DiscoveryOptions } from '../../toolchain/discovery.ts';

const TOOL_PURPOSES: Record<LlvmTool, string> = {
  opt: 'read bitcode and apply profiles',
  'llvm-profdata': 'read profiles',
  clang: 'compile source, record and measure',
  'llvm-link': 'link modules',
  'llvm-size': 'measure',
  'llvm-profgen': 'read the branch records of perf.data',
};

/** Returns the detected tools, with installation hints for the missing ones. */
export async function inspectToolchain(options: DiscoveryOptions = {}): Promise<ToolchainReport> {
  const [installations, rustc] = await Promise.all([findLlvm(options), findRustc(options.signal)]);
  const supportedInstallations = installations.filter(({ supported }) => supported);
  const hints = (
    await Promise.all(
      supportedInstallations.map((llvm, index) => reportMissingTools(llvm, index === 0, options.signal)),
    )
  ).flat();
  if (supportedInstallations.length === 0) {
    const fallbackNote = 'Textual IR and JIT dumps open, optimize and export without it.';
    hints.push(`No LLVM ${MIN_LLVM_MAJOR} to ${MAX_LLVM_MAJOR} was found. ${fallbackNote} ${formatInstallHint()}`);
  } else if (rustc && rustc.llvmMajor > supportedInstallations[0].major) {
    hints.push(`rustc ${rustc.version} writes IR for LLVM ${rustc.llvmMajor}. ${formatInstallHint(rustc.llvmMajor)}`);
  }
  return { installations, rustc, hints };
}

async function reportMissingTools(llvm: LlvmInstallation, isNewest: boolean, signal?: AbortSignal): Promise<string[]> {
  const { version, major, tools } = llvm;
  const missingTools = Object.entries(TOOL_PURPOSES)
    .filter(([tool]) => !tools[tool as LlvmTool])
    .map(([tool, purpose]) => `${tool} (to ${purpose})`);
  const missingBuildTools = isNewest ? listMissingBuildTools(llvm).filter((tool) => !(tool in TOOL_PURPOSES)) : [];
  missingTools.push(...missingBuildTools.map((tool) => `${tool} (to build a project)`));
  if (tools.clang && !(await hasProfileRuntime(tools.clang, signal)))
    missingTools.push('the profile runtime (to record)');
  return missingTools.length === 0
    ? []
    : [`LLVM ${version} lacks ${missingTools.join(', ')}. ${formatInstallHint(major)}`];
}

async function hasProfileRuntime(clang: string, signal?: AbortSignal): Promise<boolean> {
  const directory = path.join((await queryTool(clang, '-print-resource-dir', signal)).trim(), 'lib');
  if (!path.isAbsolute(directory) || !fs.existsSync(directory)) return false;
  return fs
    .readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .some((name) => name.includes('clang_rt.profile'));
}
