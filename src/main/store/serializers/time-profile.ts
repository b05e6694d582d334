import { z } from 'zod';
import type { StoredTimeProfile } from '../../../shared/time.ts';
import { NONE, type SampleProfile } from '../../core/samples/profile.ts';

const eventSchema = z.object({ name: z.string(), unit: z.string() });

/** The `time_profiles.summary` column. */
const summarySchema = z.object({
  events: z.array(eventSchema.extend({ total: z.number() })),
  binaries: z.array(
    z.object({
      path: z.string(),
      buildId: z.string().nullable(),
      isOwn: z.boolean(),
      locatedPath: z.string().nullable(),
      problem: z.enum(['missing', 'stripped', 'mismatched', 'unreadable']).nullable(),
    }),
  ),
});

/** The first section of `time_profiles.samples`. */
const headerSchema = z.object({
  strings: z.array(z.string()),
  events: z.array(eventSchema),
  threads: z.array(z.object({ name: z.string(), threadId: z.string(), processId: z.string() })),
  libraries: z.array(
    z.object({
      path: z.string(),
      buildId: z.string().nullable(),
      addressKind: z.enum(['virtual', 'file-offset', 'relative', 'unknown']),
    }),
  ),
});

const LENGTH_BYTES = 4;

export type TimeProfileSummary = Pick<StoredTimeProfile, 'events' | 'binaries'>;

export function encodeTimeProfileSummary(summary: TimeProfileSummary): string {
  return JSON.stringify(summarySchema.parse(summary));
}

export function decodeTimeProfileSummary(text: string): TimeProfileSummary {
  return summarySchema.parse(JSON.parse(text));
}

/** Sections, each preceded by its byte length: the header as JSON, then one little-endian array for each column. */
export function encodeSampleProfile(profile: SampleProfile): Buffer {
  const { frames, stacks, samples, calls } = profile;
  const sections = [
    Buffer.from(JSON.stringify(headerSchema.parse(profile))),
    ...[frames.name, frames.library, frames.address, frames.file, frames.line, frames.isInlined],
    ...[stacks.parent, stacks.frame],
    ...[samples.stack, samples.thread, samples.event, samples.weight],
    ...[calls.caller, calls.callee, calls.thread, calls.event, calls.weight],
  ];
  return Buffer.concat(
    sections.flatMap(({ buffer, byteOffset, byteLength }) => [
      Buffer.from(Uint32Array.of(byteLength).buffer),
      Buffer.from(buffer, byteOffset, byteLength),
    ]),
  );
}

export function decodeSampleProfile(bytes: Buffer): SampleProfile {
  let offset = 0;
  const readSection = (): ArrayBuffer => {
    const start = offset + LENGTH_BYTES;
    offset = start + bytes.readUInt32LE(offset);
    return new Uint8Array(bytes.subarray(start, offset)).buffer;
  };
  const readIntegers = (): Int32Array => new Int32Array(readSection());
  const readFloats = (): Float64Array => new Float64Array(readSection());
  const profile: SampleProfile = {
    ...headerSchema.parse(JSON.parse(Buffer.from(readSection()).toString())),
    frames: {
      name: readIntegers(),
      library: readIntegers(),
      address: readFloats(),
      file: readIntegers(),
      line: readIntegers(),
      isInlined: readIntegers(),
    },
    stacks: { parent: readIntegers(), frame: readIntegers() },
    samples: { stack: readIntegers(), thread: readIntegers(), event: readIntegers(), weight: readFloats() },
    calls: {
      caller: readIntegers(),
      callee: readIntegers(),
      thread: readIntegers(),
      event: readIntegers(),
      weight: readFloats(),
    },
  };
  // A cycle would hang every walk to the root.
  if (profile.stacks.parent.every((parent, stack) => parent >= NONE && parent < stack)) return profile;
  throw new Error('A stored stack does not follow its parent.');
}
