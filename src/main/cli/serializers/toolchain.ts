import type { LlvmInstallation, ToolchainReport } from '../../../shared/toolchain.ts';

interface InstallationJson {
  version: string;
  major: number;
  supported: boolean;
  tools: Partial<Record<'opt' | 'llvm-profdata' | 'clang' | 'llvm-link' | 'llvm-size' | 'llvm-profgen', string>>;
}

/** The output of `doctor --json`. */
export interface ToolchainJson {
  installations: InstallationJson[];
  rustc: { version: string; llvmMajor: number } | null;
  advice: string[];
}

export function serializeToolchainReport(report: ToolchainReport): ToolchainJson {
  return {
    installations: report.installations.map(serializeInstallation),
    rustc: report.rustc && { version: report.rustc.version, llvmMajor: report.rustc.llvmMajor },
    advice: report.hints,
  };
}

function serializeInstallation(installation: LlvmInstallation): InstallationJson {
  const toolPaths = installation.tools;
  return {
    version: installation.version,
    major: installation.major,
    supported: installation.supported,
    tools: {
      opt: toolPaths.opt,
      'llvm-profdata': toolPaths['llvm-profdata'],
      clang: toolPaths.clang,
      'llvm-link': toolPaths['llvm-link'],
      'llvm-size': toolPaths['llvm-size'],
      'llvm-profgen': toolPaths['llvm-profgen'],
    },
  };
}
