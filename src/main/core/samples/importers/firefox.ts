import { z } from 'zod';
import type { ProfileBuilder } from '../builder.ts';
import { NONE, type SampleEvent } from '../profile.ts';
import { addGeckoProfile } from './gecko.ts';
import { MalformedProfileError, requireRow, type ImportContext } from './importer.ts';
import { addStackTable, COLUMN, ID, parseJsonDocument, validateJson } from './json-document.ts';

const OBJECT = z.record(z.string(), z.unknown());
const LIBRARIES = z.array(z.object({ name: z.string().default(''), path: z.string().nullish(), codeId: ID }));
/** Each table belongs to a thread or to the whole profile, depending on the version. */
const TABLES = z.object({
  libs: LIBRARIES.default([]),
  stringArray: z.array(z.string()),
  stackTable: z.object({ prefix: COLUMN, frame: COLUMN }),
  frameTable: z.object({
    func: COLUMN,
    address: COLUMN.default([]),
    line: COLUMN.default([]),
    inlineDepth: COLUMN.default([]),
  }),
  funcTable: z.object({ name: COLUMN, resource: COLUMN.default([]), fileName: COLUMN.default([]) }),
  resourceTable: z.object({ lib: COLUMN.default([]) }).default({ lib: [] }),
});
const THREAD = z.object({
  name: ID,
  tid: ID,
  pid: ID,
  samples: z.object({ stack: COLUMN, weight: COLUMN.nullish(), weightType: z.string().nullish() }),
});
const PROFILE = z.object({ libs: z.unknown().optional(), shared: OBJECT.default({}), threads: z.array(OBJECT) });
const EVENTS_BY_WEIGHT_TYPE = new Map<unknown, SampleEvent>([
  ['tracing-ms', { name: 'time', unit: 'milliseconds' }],
  ['bytes', { name: 'bytes', unit: 'bytes' }],
]);

/** Reads the processed format, which samply writes too, and Firefox's own Gecko format. */
export function parseFirefoxProfile(bytes: Buffer, { builder }: ImportContext): void {
  const document = validateJson(OBJECT, parseJsonDocument(bytes));
  // The former performance panel of Firefox wraps a Gecko profile.
  const content = document.profile ?? document;
  const { meta } = validateJson(z.object({ meta: OBJECT }), content);
  if (meta.preprocessedProfileVersion === undefined) return addGeckoProfile(builder, content);
  const { libs, shared, threads } = validateJson(PROFILE, content);
  const getSharedStack = 'stackTable' in shared ? addTables(builder, { libs, ...shared }) : undefined;
  for (const value of threads) {
    const { name, tid, pid, samples } = validateJson(THREAD, value);
    const getStack = getSharedStack ?? addTables(builder, { libs, ...shared, ...value });
    const thread = builder.addThread({ name, threadId: tid, processId: pid });
    const event = builder.addEvent(
      EVENTS_BY_WEIGHT_TYPE.get(samples.weightType) ?? { name: 'samples', unit: 'samples' },
    );
    samples.stack.forEach((row, index) => {
      const [stack, weight] = [getStack(row), samples.weight?.[index] ?? 1];
      if (weight < 0) throw new MalformedProfileError('it has negative weights, as a comparison of two profiles does');
      if (stack !== NONE) builder.addSample(stack, thread, event, weight);
    });
  }
}

function addTables(builder: ProfileBuilder, value: unknown): ReturnType<typeof addStackTable> {
  const { libs, stringArray, stackTable, frameTable, funcTable, resourceTable } = validateJson(TABLES, value);
  const libraries = libs.map(({ name, path, codeId }) =>
    builder.addLibrary({ path: path || name, buildId: codeId.toLowerCase() || null, addressKind: 'relative' }),
  );
  const frames = frameTable.func.map((func, row) => {
    const name = requireRow(stringArray[funcTable.name[func ?? NONE] ?? NONE], 'function', func);
    return builder.addFrame({
      name: /^0x[\da-f]+$/.test(name) ? '' : name,
      library: libraries[resourceTable.lib[funcTable.resource[func ?? NONE] ?? NONE] ?? NONE],
      address: frameTable.address[row] ?? NONE,
      file: stringArray[funcTable.fileName[func ?? NONE] ?? NONE],
      line: frameTable.line[row] ?? 0,
      isInlined: (frameTable.inlineDepth[row] ?? 0) > 0,
    });
  });
  return addStackTable(builder, stackTable, frames);
}
