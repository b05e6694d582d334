import type { LlvmModule } from '../module.ts';
import { decodeString, encodeString } from './names.ts';

const KEY = 'source_filename';

/** Returns the content of the `source_filename` string literal, with its escapes; null if the module has none. */
export function getSourceFileNameLiteral({ overlay }: LlvmModule): string | null {
  const text = overlay.get(KEY);
  return text && text.slice(text.indexOf('"') + 1, text.lastIndexOf('"'));
}

/** Returns '' if the module has no `source_filename`. */
export function getSourceFileName(module: LlvmModule): string {
  return decodeString(getSourceFileNameLiteral(module) ?? '');
}

/** Sets `source_filename`, which prefixes the profile names of functions with internal linkage. */
export function setSourceFileName({ overlay }: LlvmModule, fileName: string): void {
  overlay.set(KEY, `${KEY} = "${encodeString(fileName)}"`);
}
