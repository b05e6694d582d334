export type FormatName = 'llvm' | 'llvm-partial' | 'ion' | 'hhvm';

export type OptionValue = number | boolean | string;

export interface OptionDescription<Value extends OptionValue = OptionValue> {
  /** Also determines the option's type. */
  default: Value;
  help: string;
  min?: number;
  max?: number;
  /** Codes of the remarks whose outcome depends on this option. */
  remarkCodes?: string[];
}

/** Metadata of one pass of one format, for help output and option forms. */
export interface PassDescription {
  name: string;
  summary: string;
  format: FormatName;
  supportsBlockSelection: boolean;
  /** Keyed by kebab-case name. */
  options: Record<string, OptionDescription>;
  /** The passes that this pipeline groups, in order. Each can run alone, with the options of the pipeline. */
  members: { name: string; summary: string }[];
}

/** The time of one pass, or of the pass manager's own parsing or printing, excluding nested entries. */
export interface PassTiming {
  /** A member of a pipeline is `pipeline/member`. Members that share one traversal are joined by `+`. */
  name: string;
  milliseconds: number;
}

/** Specifies one step. Deterministic: the same request on the same module produces identical output. */
export interface StepRequest {
  passes: string[];
  /** Restricts the step to one function. */
  function?: string;
  /** Restricts the step to candidates in the blocks of `function` with these labels. */
  blocks?: string[];
  /** Keyed by `pass.option`. String values are converted to the option's type. */
  settings?: Record<string, OptionValue>;
}
