import { once } from 'node:events';
import fs from 'node:fs';
import { PassThrough, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { InputError } from '../../core/errors.ts';
import { toFileError } from '../../platform/files.ts';
import { runProcess } from '../../platform/process.ts';
import type { BenchmarkCommand } from './run-command.ts';

const MAX_INPUT_BYTES = 2 ** 30;
const PROBE_DELAY_MS = 250;

/**
 * Copies `stream` to `file`, so that every run can read it. A pipe that is inherited from a CI runner may never be
 * written or closed, so `file` is empty if `command` finishes before `stream` has any data.
 */
export async function captureInput(
  stream: Readable,
  file: string,
  command: BenchmarkCommand,
  signal?: AbortSignal,
): Promise<void> {
  const bufferedStream = stream.pipe(new PassThrough());
  stream.on('error', (error) => bufferedStream.destroy(error));
  try {
    if (await isInputProvided(bufferedStream, command, signal))
      await pipeline(bufferedStream, limitSize, fs.createWriteStream(file), { signal });
    else fs.writeFileSync(file, '');
  } catch (error) {
    throw toFileError(error, stream instanceof fs.ReadStream && stream.path ? String(stream.path) : 'standard input');
  } finally {
    stream.destroy();
  }
}

async function isInputProvided(stream: Readable, command: BenchmarkCommand, signal?: AbortSignal): Promise<boolean> {
  const readable = once(stream, 'readable', { signal }).then(() => true);
  // Input that is already available must not start a run that is killed halfway.
  if (await Promise.race([readable, setTimeout(PROBE_DELAY_MS, false)])) return true;
  const probe = new AbortController();
  const run = runProcess(command.file, command.args ?? [], {
    ...command,
    stdin: new PassThrough(),
    signal: probe.signal,
  });
  return Promise.race([readable, run.then(() => false)]).finally(() => probe.abort());
}

async function* limitSize(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let byteCount = 0;
  for await (const chunk of chunks) {
    byteCount += chunk.length;
    if (byteCount > MAX_INPUT_BYTES)
      throw new InputError({ cause: 'the standard input exceeds 1 GiB', hint: 'Pass a regular file with --input.' });
    yield chunk;
  }
}
