import { StreamLanguage } from '@codemirror/language';
import { cpp } from '@codemirror/legacy-modes/mode/clike';
import { javascript } from '@codemirror/legacy-modes/mode/javascript';
import { rust } from '@codemirror/legacy-modes/mode/rust';
import type { Extension } from '@codemirror/state';

const [CPP, JAVASCRIPT, RUST] = [cpp, javascript, rust].map((mode) => StreamLanguage.define(mode));

/** C++ is the default, since its standard headers have no extension. */
export function getLanguage(file: string): Extension {
  if (file.endsWith('.rs')) return RUST;
  return /\.[cm]?js$/.test(file) ? JAVASCRIPT : CPP;
}
