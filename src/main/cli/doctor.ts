import type { Command } from 'commander';
import { LLVM_TOOLS, type ToolchainReport } from '../../shared/toolchain.ts';
import { writeOutput } from '../platform/files.ts';
import { formatJson } from './serializers/json.ts';
import { serializeToolchainReport } from './serializers/toolchain.ts';

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('list the detected LLVM and Rust tools, and any that are missing')
    .option('--json', 'write JSON')
    .action(async (options: { json?: boolean }) => {
      const { inspectToolchain } = await import('../services/llvm/doctor.ts');
      const report = await inspectToolchain();
      writeOutput(
        undefined,
        options.json ? formatJson(serializeToolchainReport(report)) : `${formatToolchainReport(report)}\n`,
      );
    });
}

function formatToolchainReport({ installations, rustc, hints }: ToolchainReport): string {
  const llvmLines = installations.flatMap(({ version, supported, tools }) =>
    supported
      ? [`LLVM ${version}`, ...LLVM_TOOLS.map((tool) => `  ${tool.padEnd(14)} ${tools[tool] ?? 'not found'}`)]
      : [`LLVM ${version} (${tools.opt}) is not a supported version`],
  );
  const rustcLine = rustc
    ? `rustc ${rustc.version}, on LLVM ${rustc.llvmMajor}`
    : 'rustc not found (required only for Rust source)';
  return [...llvmLines, rustcLine, '', ...(hints.length > 0 ? hints : ['All required tools are installed.'])].join(
    '\n',
  );
}
