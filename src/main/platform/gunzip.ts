// zlib is loaded lazily: most commands do not use it, and loading it adds milliseconds to startup.

/** Upper bound on the compression ratio of a typical dump. */
const MAX_TYPICAL_RATIO = 100;
/** Once this many `bytes` have inflated above this `ratio`, the total size is extrapolated from the ratio. */
const PADDING_THRESHOLD = { bytes: 64 << 20, ratio: 500 };
const COUNTING_CHUNK_BYTES = 1 << 22;

/**
 * Inflates `compressed` into one preallocated buffer, since concatenating chunks would double peak memory.
 * Returns null if the output exceeds `maxBytes`. Truncated data is an error unless `acceptsTruncated` returns true.
 */
export async function decompressGzip(
  compressed: Buffer,
  maxBytes: number,
  acceptsTruncated?: (content: Buffer) => boolean,
): Promise<Buffer | null> {
  const { constants, gunzipSync } = process.getBuiltinModule('node:zlib');
  const inflateToSize = (size: number, finishFlush = constants.Z_FINISH): Buffer => {
    const chunkSize = Math.max(Math.min(size + 1, maxBytes), constants.Z_DEFAULT_CHUNK);
    return gunzipSync(compressed, { chunkSize, finishFlush, maxOutputLength: size || 1 });
  };
  const trailerSize = compressed.length < 4 ? 0 : compressed.readUInt32LE(compressed.length - 4);
  try {
    if (trailerSize <= Math.min(compressed.length * MAX_TYPICAL_RATIO, maxBytes)) return inflateToSize(trailerSize);
  } catch {
    // The trailer size is wrong for multi-member, truncated or over 4 GiB data. Any other error recurs below.
  }
  const size = await measureInflatedSize(compressed, maxBytes);
  if (size > maxBytes) return null;
  try {
    return inflateToSize(size);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'Z_BUF_ERROR') throw error;
    const partialContent = inflateToSize(size, constants.Z_SYNC_FLUSH);
    if (acceptsTruncated?.(partialContent)) return partialContent;
    throw error;
  }
}

/** Returns the inflated size without buffering the output, or Infinity as soon as it would exceed `maxBytes`. */
async function measureInflatedSize(compressed: Buffer, maxBytes: number): Promise<number> {
  const { constants, createGunzip } = process.getBuiltinModule('node:zlib');
  const stream = createGunzip({ chunkSize: COUNTING_CHUNK_BYTES, finishFlush: constants.Z_SYNC_FLUSH }).end(compressed);
  let size = 0;
  for await (const chunk of stream) {
    size += (chunk as Buffer).length;
    const ratio = size / stream.bytesWritten;
    const isPadding = size >= PADDING_THRESHOLD.bytes && ratio > PADDING_THRESHOLD.ratio;
    if (size > maxBytes || (isPadding && ratio * compressed.length > maxBytes)) return Infinity;
  }
  return size;
}
