import type { TimeCategory } from './time.ts';

/** Every fill is light, so that this label colour is readable on it in both themes. */
export const FLAME_TEXT_COLOR = '#1c1917';
/** For the root, and for frames that a search does not match. */
export const NEUTRAL_COLOR = '#c6cad1';

/** In a differential graph, smaller changes in fraction get a less saturated colour, which de-emphasizes noise. */
export const MIN_SATURATED_CHANGE = 0.05;

const CATEGORY_HUES: Record<TimeCategory, [hue: number, saturation: number]> = {
  own: [28, 88],
  allocator: [285, 58],
  libraries: [205, 66],
  kernel: [135, 38],
};

/** The category determines the hue. `name` varies it, so that adjacent boxes differ. */
export function getFrameColor(category: TimeCategory, name?: string): string {
  const [hue, saturation] = CATEGORY_HUES[category];
  if (name === undefined) return `hsl(${hue},${saturation}%,66%)`;
  let hash = 0;
  for (let index = 0; index < name.length; index++) hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193) >>> 0;
  return `hsl(${hue - 8 + ((hash >>> 8) % 17)},${saturation}%,${66 + ((hash >>> 16) % 11)}%)`;
}

/** `change` is between -1 and 1. */
export function getChangeColor(change: number): string {
  const dominantChannel = Math.round(232 + 23 * Math.abs(change));
  const otherChannel = Math.round(232 - 122 * Math.abs(change));
  return change > 0
    ? `rgb(${dominantChannel},${otherChannel},${otherChannel})`
    : `rgb(${otherChannel},${Math.round((otherChannel + 232) / 2)},${dominantChannel})`;
}

/** Shortens `name` to `maxLength` characters: first by dropping namespaces, then by truncation. */
export function fitFrameLabel(name: string, maxLength: number): string {
  if (maxLength < 3) return name.length <= maxLength ? name : '';
  let label = name;
  while (label.length > maxLength && /^\w+::./.test(label)) label = label.slice(label.indexOf('::') + 2);
  return label.length <= maxLength ? label : `${label.slice(0, maxLength - 1).replace(/\p{Cs}$/u, '')}…`;
}

/** Drops the namespaces and classes from a name without template arguments. */
export function removeQualifiers(shortName: string): string {
  return shortName.split('::').at(-1) ?? shortName;
}
