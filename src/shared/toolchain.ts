export const LLVM_TOOLS = ['opt', 'llvm-profdata', 'clang', 'llvm-link', 'llvm-size', 'llvm-profgen'] as const;
export type LlvmTool = (typeof LLVM_TOOLS)[number];

/** The tools that building a project requires. */
export const BUILD_TOOLS = [
  'clang',
  'ld.lld',
  'opt',
  'llvm-profdata',
  'llvm-objcopy',
  'llvm-ar',
  'llvm-nm',
  'llvm-link',
] as const;
export type BuildTool = (typeof BUILD_TOOLS)[number];

/** BOLT's tools, which the search uses if they are installed. */
export const OPTIONAL_BUILD_TOOLS = ['llvm-bolt', 'merge-fdata'] as const;
export type OptionalBuildTool = (typeof OPTIONAL_BUILD_TOOLS)[number];

export interface LlvmInstallation {
  /** Full version, such as 22.1.8. */
  version: string;
  major: number;
  supported: boolean;
  /** Path of each installed tool. */
  tools: Partial<Record<LlvmTool, string>>;
}

export interface ToolchainReport {
  /** Newest first. */
  installations: LlvmInstallation[];
  rustc: { version: string; llvmMajor: number } | null;
  /** One message per missing component, with installation instructions. */
  hints: string[];
}

/** A command read from an input file. It is shown for approval before it runs. */
export interface PlannedCommand {
  directory: string;
  /** Uses POSIX shell quoting. */
  command: string;
}
