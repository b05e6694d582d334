import { clearProgress } from './progress.ts';

/** Escapes control characters, so that `text` from an input file cannot inject terminal escape sequences. */
export function escapeControlCharacters(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => `\\${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** Prints to stderr. `message` may quote an input file, so control characters other than LF and tab are escaped. */
export function printDiagnostic(kind: 'error' | 'warning', message: string): void {
  clearProgress();
  console.error(`hotbench: ${kind}: ${message.replace(/[^\n\t]+/g, escapeControlCharacters)}`);
}

export function printWarning(message: string): void {
  printDiagnostic('warning', message);
}
