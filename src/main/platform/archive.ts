import fs from 'node:fs';
import path from 'node:path';

const HEADER_BYTES = 60;
const SYMBOL_TABLE_NAMES = ['/', '/SYM64/'];

export interface ArchiveMember {
  name: string;
  bytes: Buffer;
}

/** Returns the members of a GNU `ar` archive, thin or regular, or null if `bytes` is not one. */
export function readArchiveMembers(file: string, bytes: Buffer): ArchiveMember[] | null {
  const magic = bytes.toString('latin1', 0, 8);
  const isThin = magic === '!<thin>\n';
  if (!isThin && magic !== '!<arch>\n') return null;
  const members: ArchiveMember[] = [];
  let longNames = bytes.subarray(0, 0);
  for (let offset = 8; offset + HEADER_BYTES <= bytes.length; offset += offset % 2) {
    const nameField = bytes.toString('utf8', offset, offset + 16).trimEnd();
    const size = Number(bytes.toString('latin1', offset + 48, offset + 58));
    if (!(size >= 0)) return null;
    const isTable = nameField === '//' || SYMBOL_TABLE_NAMES.includes(nameField);
    const content = bytes.subarray((offset += HEADER_BYTES), offset + size);
    if (isTable || !isThin) offset += size;
    if (nameField === '//') longNames = content;
    if (isTable) continue;
    const nameOffset = Number(/^\/(\d+)/.exec(nameField)?.[1]);
    const name = Number.isNaN(nameOffset)
      ? nameField.replace(/\/$/, '')
      : longNames.toString('utf8', nameOffset, longNames.indexOf('/\n', nameOffset));
    members.push({ name, bytes: isThin ? fs.readFileSync(path.resolve(path.dirname(file), name)) : content });
  }
  return members;
}
