import fs from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import type { InputFile } from '../formats/format.ts';
import { STANDARD_INPUT_NAME, toFileError } from './files.ts';
import { detectUtf16Encoding } from './text-encoding.ts';

const CHUNK_BYTES = 1 << 16;

type Chunks = AsyncGenerator<Buffer, void>;

export interface InputStream {
  name: string;
  /** The start of the content. */
  prefix: Buffer;
  /** All of the content, including `prefix`. */
  chunks: Chunks;
  /** Whether the file on disk at `name` holds exactly the content. */
  isPlainFile: boolean;
  close(): void;
}

/** The streaming form of `readInput`. `source` is a path, `-` for standard input, or a file that was already read. */
export async function openInputStream(source: string | InputFile, prefixBytes: number): Promise<InputStream> {
  const name = source === '-' ? STANDARD_INPUT_NAME : typeof source === 'string' ? source : source.name;
  const stream = createSourceStream(source);
  const raw = await peekChunks(readChunks(stream, name), 2);
  const isGzip = raw.prefix[0] === 0x1f && raw.prefix[1] === 0x8b;
  const content = isGzip ? await peekChunks(readChunks(decompressChunks(raw.chunks), name), 2) : raw;
  const encoding = detectUtf16Encoding(content.prefix);
  const chunks = encoding ? readChunks(convertToUtf8(content.chunks, encoding), name) : content.chunks;
  const isPlainFile = stream instanceof fs.ReadStream && source !== '-' && fs.statSync(name).isFile();
  return {
    name,
    ...(await peekChunks(chunks, prefixBytes)),
    isPlainFile: isPlainFile && !isGzip && !encoding,
    close: () => void stream.destroy(),
  };
}

function createSourceStream(source: string | InputFile): Readable {
  if (typeof source !== 'string') return Readable.from(splitBytes(source.bytes));
  return source === '-' ? process.stdin : fs.createReadStream(source, { highWaterMark: CHUNK_BYTES });
}

function* splitBytes(bytes: Buffer): Generator<Buffer> {
  for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTES) yield bytes.subarray(offset, offset + CHUNK_BYTES);
}

async function* readChunks(chunks: AsyncIterable<Buffer>, name: string): Chunks {
  try {
    yield* chunks;
  } catch (error) {
    throw toFileError(error, name);
  }
}

function decompressChunks(chunks: Chunks): Readable {
  const gunzip = process.getBuiltinModule('node:zlib').createGunzip({ chunkSize: CHUNK_BYTES });
  // An error reaches the consumer through the returned stream.
  return pipeline(chunks, gunzip, () => {});
}

async function* convertToUtf8(chunks: Chunks, encoding: string): Chunks {
  const decoder = new TextDecoder(encoding, { fatal: true });
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}

async function peekChunks(chunks: Chunks, minBytes: number): Promise<{ prefix: Buffer; chunks: Chunks }> {
  const head: Buffer[] = [];
  for (let size = 0; size < minBytes;) {
    const { done, value } = await chunks.next();
    if (done) break;
    head.push(value);
    size += value.length;
  }
  async function* replayChunks(): Chunks {
    yield* head;
    yield* chunks;
  }
  return { prefix: Buffer.concat(head), chunks: replayChunks() };
}
