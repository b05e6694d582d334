import { z } from 'zod';
import type { ProfileBuilder } from '../builder.ts';
import { NONE, type Frame } from '../profile.ts';
import { requireRow } from './importer.ts';
import { addStackTable, COLUMN, ID, validateJson } from './json-document.ts';

const TABLE = z.object({ schema: z.record(z.string(), z.int()), data: z.array(z.array(z.unknown())) });
const LIBRARY = z.object({
  path: z.string().default(''),
  codeId: ID,
  start: z.number(),
  end: z.number(),
  offset: z.number().default(0),
});
const THREAD = z.object({
  name: ID,
  tid: ID,
  pid: ID,
  samples: TABLE,
  stackTable: TABLE,
  frameTable: TABLE,
  stringTable: z.array(z.string()),
});
const PROCESS = z.object({
  libs: z.array(LIBRARY).default([]),
  threads: z.array(THREAD),
  processes: z.array(z.unknown()).default([]),
});

export function addGeckoProfile(builder: ProfileBuilder, content: unknown): void {
  const event = builder.addEvent({ name: 'samples', unit: 'samples' });
  const pending = [content];
  for (const value of pending) {
    const { libs, threads, processes } = validateJson(PROCESS, value);
    for (const child of processes) pending.push(child);
    for (const { name, tid, pid, samples, stackTable, frameTable, stringTable } of threads) {
      const frames = getColumn(frameTable, 'location').map((index) =>
        builder.addFrame(parseLocation(builder, requireRow(stringTable[index ?? NONE], 'string', index), libs)),
      );
      const columns = { prefix: getColumn(stackTable, 'prefix'), frame: getColumn(stackTable, 'frame') };
      const getStack = addStackTable(builder, columns, frames);
      const thread = builder.addThread({ name, threadId: tid, processId: pid });
      for (const stack of getColumn(samples, 'stack').map(getStack)) {
        if (stack !== NONE) builder.addSample(stack, thread, event, 1);
      }
    }
  }
}

function getColumn({ schema, data }: z.infer<typeof TABLE>, name: string): z.infer<typeof COLUMN> {
  const column = requireRow(schema[name], 'column', name);
  return validateJson(
    COLUMN,
    data.map((row) => row[column]),
  );
}

/** `location` is a native address, `function (URL:LINE:COLUMN)` or a label. */
function parseLocation(builder: ProfileBuilder, location: string, libraries: z.infer<typeof LIBRARY>[]): Frame {
  if (/^0x[\da-f]+$/i.test(location)) {
    const address = Number(location);
    const match = libraries.find(({ start, end }) => address >= start && address < end);
    if (!match) return { name: '', address };
    const library = builder.addLibrary({ path: match.path, buildId: match.codeId || null, addressKind: 'file-offset' });
    return { name: '', library, address: address - match.start + match.offset };
  }
  const separator = location.indexOf(' (');
  const source = separator > 0 && /^(.*?):(\d+)(?::\d+)?\)(?:\[\d+\])?$/.exec(location.slice(separator + 2));
  return source ? { name: location.slice(0, separator), file: source[1], line: Number(source[2]) } : { name: location };
}
