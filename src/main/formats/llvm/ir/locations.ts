import type { Instruction } from '../../../core/ir/instruction.ts';
import type { SourceFrame } from '../../../core/ir/module.ts';
import { getAttachment } from './attachments.ts';
import { getField, parseStringOperand, type MetadataNode, type MetadataTable } from './metadata.ts';

/** Returns the source location of `instruction`, followed by its `inlinedAt` chain. */
export function readSourceFrames(metadata: MetadataTable, instruction: Instruction): SourceFrame[] {
  const chain = new Set<MetadataNode>();
  let node = metadata.get(getAttachment(instruction.attachments, 'dbg'));
  for (; node && !chain.has(node); node = metadata.get(getField(node, 'inlinedAt'))) chain.add(node);
  return Array.from(chain, (node) => {
    const file = metadata.get(getField(metadata.get(getField(node, 'scope')), 'file'));
    const hasMd5 = file !== null && getField(file, 'checksumkind') === 'CSK_MD5';
    return {
      location: {
        file: getFilePath(file),
        line: Number(getField(node, 'line')),
        column: Number(getField(node, 'column')),
      },
      inlinedCopy: getField(node, 'inlinedAt') ?? '',
      fileMd5: hasMd5 ? parseStringOperand(getField(file, 'checksum') ?? '""') : null,
    };
  }).filter(({ location }) => location.line > 0);
}

export function getFilePath(file: MetadataNode | null): string {
  const name = parseStringOperand(getField(file, 'filename') ?? '""');
  const directory = parseStringOperand(getField(file, 'directory') ?? '""');
  return /^([\\/]|\w:)/.test(name) || directory === '' || directory === '.' ? name : `${directory}/${name}`;
}
