import { InputError } from '../../errors.ts';
import { ProfileBuilder } from '../builder.ts';
import type { SampleProfile } from '../profile.ts';
import { MalformedProfileError, type Importer, type LineParser } from './importer.ts';

const MAX_LINE_BYTES = 16 << 20;
/** Below the maximum length of a string. */
const MAX_DOCUMENT_BYTES = 500 << 20;
const LINE_FEED = 10;

/** Imports the content of `file` from `chunks`. Throws `InputError` if it is malformed or has no samples. */
export async function importProfile(
  importer: Importer,
  file: string,
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  warn: (message: string) => void = () => {},
): Promise<SampleProfile> {
  const context = { builder: new ProfileBuilder(), warn: (message: string) => warn(`${file}: ${message}`) };
  let reader: LineReader | undefined;
  try {
    if ('createParser' in importer) {
      reader = new LineReader(importer.createParser(context));
      for await (const chunk of chunks) reader.write(chunk);
      reader.end();
      const { skippedCount, firstSkippedLine } = reader;
      const subject = skippedCount === 1 ? '1 line that is' : `${skippedCount} lines that are`;
      if (skippedCount > 0) context.warn(`skipped ${subject} not ${importer.name}, from line ${firstSkippedLine}`);
    } else {
      await importer.parseDocument(await concatenateChunks(chunks), context);
    }
  } catch (error) {
    throw toImportError(error, importer, file, reader?.lineNumber);
  }
  const profile = context.builder.build();
  if (profile.samples.weight.length > 0) return profile;
  throw new InputError({ file, cause: 'the profile has no samples', hint: 'Record a longer run.' });
}

/** Converts a `MalformedProfileError` to an `InputError`. Returns any other `error` unchanged. */
export function toImportError(error: unknown, importer: Importer, file: string, line?: number): unknown {
  if (!(error instanceof MalformedProfileError)) return error;
  const cause = `cannot read the file as ${importer.name}: ${error.message}`;
  return new InputError({ file, line, cause, hint: 'Record or export the profile again.' });
}

async function concatenateChunks(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    parts.push(chunk);
    size += chunk.length;
    if (size > MAX_DOCUMENT_BYTES) throw new MalformedProfileError('it is larger than the limit of 500 MiB');
  }
  return Buffer.concat(parts);
}

class LineReader {
  lineNumber = 0;
  skippedCount = 0;
  firstSkippedLine = 0;
  readonly #parser: LineParser;
  #pending: Buffer[] = [];
  #pendingBytes = 0;

  constructor(parser: LineParser) {
    this.#parser = parser;
  }

  write(chunk: Buffer): void {
    const end = chunk.lastIndexOf(LINE_FEED) + 1;
    if (end > 0) this.#parseLines(chunk.subarray(0, end));
    this.#pending.push(chunk.subarray(end));
    this.#pendingBytes += chunk.length - end;
    if (this.#pendingBytes > MAX_LINE_BYTES) throw new MalformedProfileError('the next line is longer than 16 MiB');
  }

  end(): void {
    this.#parseLines(Buffer.of(LINE_FEED));
    this.#parser.finish?.();
  }

  #parseLines(tail: Buffer): void {
    let text = Buffer.concat([...this.#pending, tail]).toString();
    this.#pending = [];
    this.#pendingBytes = 0;
    if (text.includes('\r')) text = text.replace(/\r+\n?/g, '\n');
    let start = this.lineNumber === 0 && text.startsWith('\ufeff') ? 1 : 0;
    for (let end = text.indexOf('\n'); end >= 0; start = end + 1, end = text.indexOf('\n', start)) {
      this.lineNumber++;
      if (!this.#parser.parseLine(text.slice(start, end)) && this.skippedCount++ === 0) {
        this.firstSkippedLine = this.lineNumber;
      }
    }
  }
}
