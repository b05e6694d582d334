import { Profile } from 'pprof-format';
import { NONE } from '../profile.ts';
import { MalformedProfileError, requireRow, type ImportContext } from './importer.ts';

type Numeric = number | bigint;

export function parsePprof(bytes: Buffer, { builder, warn }: ImportContext): void {
  const profile = decodeProfile(bytes);
  const getString = (index: Numeric): string => requireRow(profile.stringTable.strings[Number(index)], 'string', index);
  const types = profile.sampleType.map(({ type, unit }) => ({ name: getString(type), unit: getString(unit) }));
  const defaultType = types.find(({ name }) => name === getString(profile.defaultSampleType)) ?? types.at(-1);
  if (defaultType) builder.addEvent(defaultType);
  const events = types.map((type) => builder.addEvent(type));
  const functions = new Map(profile.function.map((func) => [String(func.id), func]));
  const mappings = new Map(profile.mapping.map((mapping) => [String(mapping.id), mapping]));

  const framesByLocation = new Map<string, number[]>();
  for (const location of profile.location) {
    const mapping = mappings.get(String(location.mappingId));
    const library = mapping
      ? builder.addLibrary({
          path: getString(mapping.filename),
          buildId: getString(mapping.buildId) || null,
          addressKind: 'file-offset',
        })
      : 0;
    const bias = mapping ? BigInt(mapping.fileOffset) - BigInt(mapping.memoryStart) : 0n;
    const address = Number(BigInt(location.address) + bias) || NONE;
    const frames = [...location.line].reverse().map(({ functionId, line }, depth) => {
      const func = requireRow(functions.get(String(functionId)), 'function', functionId);
      const [name, file] = [getString(func.name) || getString(func.systemName), getString(func.filename)];
      return builder.addFrame({ name, library, address, file, line: Number(line), isInlined: depth > 0 });
    });
    if (frames.length === 0) frames.push(builder.addFrame({ name: '', library, address }));
    framesByLocation.set(String(location.id), frames);
  }

  const thread = builder.addThread();
  let negativeCount = 0;
  for (const { locationId, value } of profile.sample) {
    if (value.length !== events.length) {
      throw new MalformedProfileError(`a sample has ${value.length} values for ${events.length} sample types`);
    }
    const stack = [...locationId]
      .reverse()
      .flatMap((id) => requireRow(framesByLocation.get(String(id)), 'location', id))
      .reduce((parent, frame) => builder.addStack(parent, frame), NONE);
    value.forEach((weight, column) => {
      if (weight < 0 || weight >= 2 ** 63) negativeCount++;
      else builder.addSample(stack, thread, events[column], Number(weight));
    });
  }
  if (negativeCount > 0) warn(`skipped ${negativeCount} negative values. To compare, use flamegraph --diff`);
}

function decodeProfile(bytes: Buffer): Profile {
  try {
    return Profile.decode(bytes);
  } catch (error) {
    throw new MalformedProfileError(`the protocol buffer is truncated or corrupt (${(error as Error).message})`);
  }
}
