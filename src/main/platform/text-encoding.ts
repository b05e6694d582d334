const ENCODINGS_BY_BYTE_ORDER_MARK: Partial<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Returns `bytes` unchanged unless they start with a UTF-16 byte order mark, which no binary input format does. */
export function convertUtf16ToUtf8(bytes: Buffer): Buffer {
  const encoding = detectUtf16Encoding(bytes);
  return encoding ? Buffer.from(new TextDecoder(encoding, { fatal: true }).decode(bytes)) : bytes;
}

export function detectUtf16Encoding(bytes: Buffer): string | undefined {
  return ENCODINGS_BY_BYTE_ORDER_MARK[bytes.toString('hex', 0, 2)];
}
