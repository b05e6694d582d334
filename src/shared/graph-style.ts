import type { DiffStatus } from './graph.ts';

/** Cold to hot. Lightness decreases monotonically, so the scale works in greyscale and for colour-blind users. */
export const HOTNESS_STOPS = ['#eef2f6', '#fdf0c2', '#fdd07a', '#f9a04b', '#e2622f', '#a82a22'] as const;

/** Dark-theme scale: lightness increases with hotness. */
export const DARK_HOTNESS_STOPS = ['#262b34', '#41353a', '#6b3a30', '#a24726', '#ec8c3f', '#ffd680'] as const;

/** Blue against vermilion rather than green against red, for colour-blind readers. */
export const DIFF_COLORS: Record<DiffStatus, string> = {
  same: '#8a94a3',
  added: '#0b7fd1',
  removed: '#d5451b',
  changed: '#b58500',
};

const SHIFT_STOPS = {
  light: ['#6db3f2', HOTNESS_STOPS[0], '#f7926a'],
  dark: ['#1765ad', DARK_HOTNESS_STOPS[0], '#b04420'],
};

export const RETRANSLATION_COLOR = '#8b5cd6';

/** Hotness at or above which the text colour is inverted to keep contrast. */
const TEXT_INVERSION_THRESHOLD = { light: 0.85, dark: 0.68 };

/** Returns a node's fill colour. A null `hotness` gives the background colour, which is outside the scale. */
export function getHotnessColor(hotness: number | null, isDark = false): string {
  if (hotness === null) return isDark ? '#15181d' : '#ffffff';
  return interpolateColor(isDark ? DARK_HOTNESS_STOPS : HOTNESS_STOPS, hotness);
}

/** Returns the fill colour for `shift` in [-1, 1]: -1 is executed only in the first profile, 1 only in the second. */
export function getShiftColor(shift: number | null, isDark = false): string {
  return shift === null
    ? getHotnessColor(null, isDark)
    : interpolateColor(SHIFT_STOPS[isDark ? 'dark' : 'light'], (shift + 1) / 2);
}

function interpolateColor(stops: readonly string[], fraction: number): string {
  const position = fraction * (stops.length - 1);
  const stopIndex = Math.min(Math.floor(position), stops.length - 2);
  const channels = [1, 3, 5].map((offset) => {
    const [low, high] = [stopIndex, stopIndex + 1].map((index) => parseInt(stops[index].slice(offset, offset + 2), 16));
    return Math.round(low + (high - low) * (position - stopIndex));
  });
  return `#${channels.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

/** Returns a text colour that contrasts with `getHotnessColor(hotness)`. */
export function getHotnessTextColor(hotness: number | null, isDark = false): string {
  const isHot = (hotness ?? 0) >= TEXT_INVERSION_THRESHOLD[isDark ? 'dark' : 'light'];
  return isHot === isDark ? '#14181f' : '#ffffff';
}

export function getEdgeWidth(hotness: number | null): number {
  return 1 + 3 * (hotness ?? 0.1);
}
