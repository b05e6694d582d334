import { getAttachment, withAttachment } from '../ir/attachments.ts';
import { makeTuple } from '../ir/metadata.ts';
import { escapeBytes } from '../ir/names.ts';
import { getSourceFileNameLiteral } from '../ir/source-filename.ts';
import type { LlvmModule } from '../module.ts';
import { listDefinitions, updateHeader } from './definitions.ts';

/** Adds `!PGOFuncName` to static functions: profiles key them by `source_filename`, which linking discards. */
export function addPgoFuncNames(module: LlvmModule): void {
  const source = getSourceFileNameLiteral(module) ?? '';
  for (const { name, linkageName, isLocal, header } of listDefinitions(module)) {
    if (!isLocal || getAttachment(header.attachments, 'PGOFuncName')) continue;
    const node = module.metadata.add(makeTuple([`!"${source};${escapeBytes(linkageName)}"`]));
    updateHeader(module, name, { attachments: withAttachment(header.attachments, 'PGOFuncName', node) });
  }
}
