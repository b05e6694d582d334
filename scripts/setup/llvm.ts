import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isOnPath, captureOutput } from '../lib/commands.js';
import { TOOL_LINK_DIRECTORY } from '../lib/paths.js';
import { getLlvmToolName, NEWEST_LLVM } from '../lib/llvm.ts';
import type { Requirement } from './system.ts';

const TOOLS = ['clang', 'opt', 'llc', 'lli', 'llvm-as', 'llvm-dis', 'llvm-profdata'];

function linkHomebrewTools(version: number): void {
  const binDirectory = join(captureOutput(['brew', '--prefix', `llvm@${version}`]), 'bin');
  if (!existsSync(join(binDirectory, 'opt'))) return;
  mkdirSync(TOOL_LINK_DIRECTORY, { recursive: true });
  for (const tool of TOOLS) {
    const link = join(TOOL_LINK_DIRECTORY, getLlvmToolName(tool, version));
    rmSync(link, { force: true });
    symlinkSync(join(binDirectory, tool), link);
  }
}

export function createLlvmRequirement(version: number): Requirement {
  const hasTools = (): boolean => TOOLS.every((tool) => isOnPath(getLlvmToolName(tool, version)));
  const isSatisfied = (): boolean => {
    if (!hasTools() && process.platform === 'darwin') linkHomebrewTools(version);
    // Debian packages the profile runtime separately from clang.
    const runtime = [getLlvmToolName('clang', version), '--rtlib=compiler-rt', '-print-libgcc-file-name'];
    return hasTools() && existsSync(captureOutput(runtime));
  };
  const apt = [`clang-${version}`, `llvm-${version}`, `libclang-rt-${version}-dev`];
  return { name: `LLVM ${version}`, isSatisfied, apt, brew: [`llvm@${version}`] };
}

/** What the search uses where it is installed. */
export const BOLT_AND_MIMALLOC: Requirement = {
  name: 'BOLT and mimalloc',
  isSatisfied: () =>
    !isOnPath('apt-get') ||
    [`/usr/lib/llvm-${NEWEST_LLVM}/lib/libbolt_rt_instr.a`, '/usr/include/mimalloc.h'].every((file) =>
      existsSync(file),
    ),
  apt: [`bolt-${NEWEST_LLVM}`, `libbolt-${NEWEST_LLVM}-dev`, 'libmimalloc-dev'],
};
