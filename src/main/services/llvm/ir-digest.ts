import { createHash } from 'node:crypto';

const CARRIAGE_RETURN = 0x0d;
const BYTE_ORDER_MARK = Buffer.from('\ufeff');

/** Returns the SHA-256 digest that identifies textual IR, regardless of its line endings and byte order mark. */
export function computeIrDigest(chunks: Iterable<Uint8Array>): string {
  const bytes = Buffer.concat([...chunks]);
  const digest = createHash('sha256');
  let start = bytes.subarray(0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
  for (let end; (end = bytes.indexOf(CARRIAGE_RETURN, start)) >= 0; start = end + 1)
    digest.update(bytes.subarray(start, end));
  return digest.update(bytes.subarray(start)).digest('hex');
}
