import type { Toolchain } from './toolchain.ts';

export const LAYOUT_COUNT = 16;
/** Gives each function its own section, so that the linker can insert padding between functions. */
export const LAYOUT_COMPILE_FLAGS = ['-ffunction-sections'];

const CACHE_LINE_BYTES = 64;
const CACHE_LINES_PER_PAGE = 64;
/** Every function starts at each of these offsets in a cache line equally often. */
const ALIGNMENT_OFFSETS = [0, 32, 16, 48];
/** In the order in which GNU ld places them. */
const ELF_TEXT_SECTIONS = ['.text.unlikely.', '.text.startup.', '.text.hot.', '.text.'];

/** Additions to a link command that change only the addresses of the program's code. */
export interface LayoutInputs {
  /** An assembly file that must precede the object files. */
  paddingFile: string;
  linkFlags: string[];
}

/**
 * Returns the inputs of layout `index`. The padding file shifts all functions within their cache lines and pages.
 * With `useLld`, their distances vary too. Each pair of layouts shares a seed and differs by half a cache line, so
 * that neither program gets more unfavorable alignments by chance.
 */
export function createLayoutInputs(toolchain: Toolchain, index: number, useLld: boolean): LayoutInputs {
  const offset = ALIGNMENT_OFFSETS[index % ALIGNMENT_OFFSETS.length];
  // Odd multipliers give each layout a different cache line of the page.
  const formatPadding = (sectionIndex: number): string => {
    const lineCount = 1 + ((index * (23 + 14 * sectionIndex)) % CACHE_LINES_PER_PAGE);
    return `.p2align 4\n.space ${lineCount * CACHE_LINE_BYTES + (sectionIndex === 0 ? offset : 0)}\n`;
  };
  // The R flag retains a section under --gc-sections.
  const assembly =
    process.platform === 'linux'
      ? ELF_TEXT_SECTIONS.map((prefix, i) => `.section ${prefix}padding,"axR",%progbits\n${formatPadding(i)}`).join(
          '',
        ) + '.section .note.GNU-stack,"",%progbits\n'
      : `.text\n${formatPadding(0)}`;
  return {
    paddingFile: toolchain.writeTempFile('padding.s', Buffer.from(assembly)),
    linkFlags: useLld ? getRandomPaddingFlags(1 + (index >> 1)) : [],
  };
}

/** Requires lld 20 or later. */
export function getRandomPaddingFlags(seed: number): string[] {
  return ['-fuse-ld=lld', `-Wl,--randomize-section-padding=${seed}`];
}
