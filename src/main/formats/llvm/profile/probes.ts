import type { Instruction } from '../../../core/ir/instruction.ts';
import {
  listEntries,
  type Histogram,
  type HistogramKind,
  type MissCounts,
  type MissKind,
  type SiteProbes,
} from '../../../core/profile/probes.ts';
import { getAttachment, withAttachment } from '../ir/attachments.ts';
import {
  makeTuple,
  parseNumberOperand,
  parseStringOperand,
  type MetadataNode,
  type MetadataTable,
} from '../ir/metadata.ts';

/*
 * Probe results are stored in the IR as a `!hotbench.probe` attachment, so they follow an instruction that is copied.
 * The node is a sequence of records, each of which starts with its kind:
 *   !"mispredictions", i64 TOTAL, i64 MISSES
 *   !"divisor", i64 TOTAL, i64 BUCKET_COUNT, i64 BUCKET..., then pairs of i64 VALUE, i64 COUNT
 */

export const PROBE_ATTACHMENT = 'hotbench.probe';

const HISTOGRAM_KIND = /^((argument|operand)\d+|result|divisor|trips|stride|backwardStride)$/;
const MISS_KIND = /^(mispredictions|cacheMisses)$/;

const decodedProbes = new WeakMap<MetadataNode, SiteProbes>();

/** Returns null if `instruction` was not probed for `kind`. The loop of `trips` is the innermost one around it. */
export function getHistogram(metadata: MetadataTable, instruction: Instruction, kind: HistogramKind): Histogram | null {
  return getSiteProbes(metadata, instruction)?.histograms[kind] ?? null;
}

/** Returns the simulated misses per execution of `instruction`, or null if it was not probed for `kind`. */
export function getMissRate(metadata: MetadataTable, instruction: Instruction, kind: MissKind): number | null {
  const counts = getSiteProbes(metadata, instruction)?.misses[kind];
  return counts ? counts.misses / counts.total : null;
}

export function getSiteProbes(metadata: MetadataTable, instruction: Instruction): SiteProbes | null {
  const node = metadata.get(getAttachment(instruction.attachments, PROBE_ATTACHMENT));
  if (!node) return null;
  let probes = decodedProbes.get(node);
  if (!probes) decodedProbes.set(node, (probes = decodeProbes(node)));
  return probes;
}

/** Removes the attachment if `probes` is null. */
export function setSiteProbes(metadata: MetadataTable, instruction: Instruction, probes: SiteProbes | null): void {
  if (!probes && !instruction.attachments.includes(PROBE_ATTACHMENT)) return;
  const operands = probes ? encodeProbes(probes) : [];
  const node = operands.length > 0 ? metadata.add(makeTuple(operands)) : null;
  instruction.attachments = withAttachment(instruction.attachments, PROBE_ATTACHMENT, node);
}

/** Removes the attachments from the IR `text`, for display. */
export function omitProbes(text: string): string {
  return text.replace(/, !hotbench\.probe !(\d+|\{.*?\})/g, '');
}

function encodeProbes({ histograms, misses }: SiteProbes): string[] {
  const encodeCount = (count: number): string => `i64 ${BigInt(Math.round(count))}`;
  return [
    ...listEntries(misses).flatMap(([kind, counts]) => [
      `!"${kind}"`,
      ...[counts.total, counts.misses].map(encodeCount),
    ]),
    ...listEntries(histograms).flatMap(([kind, { total, values, bitLengths }]) => [
      `!"${kind}"`,
      ...[total, bitLengths.length, ...bitLengths].map(encodeCount),
      ...Object.entries(values).flatMap(([value, count]) => [`i64 ${value}`, encodeCount(count)]),
    ]),
  ];
}

/** Skips any record that is malformed or of an unknown kind. */
function decodeProbes({ operands }: MetadataNode): SiteProbes {
  const histograms: Partial<Record<HistogramKind, Histogram>> = {};
  const misses: Partial<Record<MissKind, MissCounts>> = {};
  const starts = operands.flatMap((operand, index) => (operand.startsWith('!"') ? index : []));
  starts.forEach((start, index) => {
    const kind = parseStringOperand(operands[start]);
    const fields = operands.slice(start + 1, starts.at(index + 1));
    if (fields.length < 2 || !fields.every((field) => /^i64 -?\d+$/.test(field))) return;
    const [total, secondField] = fields.map(parseNumberOperand);
    if (!(total > 0 && secondField >= 0)) return;
    if (MISS_KIND.test(kind)) misses[kind as MissKind] = { total, misses: Math.min(secondField, total) };
    else if (HISTOGRAM_KIND.test(kind))
      histograms[kind as HistogramKind] = decodeHistogram(total, secondField, fields.slice(2));
  });
  return { histograms, misses };
}

function decodeHistogram(total: number, bucketCount: number, fields: readonly string[]): Histogram {
  const values: Record<string, number> = {};
  for (let index = bucketCount; index + 1 < fields.length; index += 2)
    values[fields[index].slice('i64 '.length)] = parseNumberOperand(fields[index + 1]);
  return { total, values, bitLengths: fields.slice(0, bucketCount).map(parseNumberOperand) };
}
