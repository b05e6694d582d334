const MAX_OUTPUT_LENGTH = 50_000;
// eslint-disable-next-line no-control-regex -- Matches ANSI escape sequences.
const ANSI_ESCAPES = /\x1b\[[\d;?]*[a-zA-Z]/g;

/** Keeps only the last `MAX_OUTPUT_LENGTH` characters. */
export function appendOutput(text: string, output: string): string {
  return (text + output).slice(-MAX_OUTPUT_LENGTH);
}

export function toPlainText(output: string): string {
  return output.replace(ANSI_ESCAPES, '').replace(/\r\n?/g, '\n');
}
