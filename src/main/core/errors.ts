export interface Diagnostic {
  file?: string;
  line?: number;
  /** The error message, in lower case with no trailing period. */
  cause: string;
  /** A suggested fix, as a full sentence. */
  hint: string;
}

/** An invalid input file or request. Exit status 1. */
export class InputError extends Error {
  override name = 'InputError';
  readonly diagnostic: Diagnostic;

  constructor(diagnostic: Diagnostic) {
    const location = [diagnostic.file, diagnostic.line].filter((part) => part !== undefined).join(':');
    super(`${location && `${location}: `}${diagnostic.cause}. ${diagnostic.hint}`);
    this.diagnostic = diagnostic;
  }
}

/** An unknown pass, option or value. Exit status 2. Any other error class indicates an internal bug. */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** Returns `value`. Throws an internal error that includes `description` if it is null or undefined. */
export function assertDefined<T>(value: T | null | undefined, description: string): T {
  if (value === null || value === undefined) throw new Error(`Expected ${description} to be defined, got ${value}`);
  return value;
}
