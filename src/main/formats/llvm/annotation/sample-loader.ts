import { getAttachment } from '../ir/attachments.ts';
import { getField, parseStringOperand } from '../ir/metadata.ts';
import type { LlvmModule } from '../module.ts';
import { internFunctionAttributes } from '../transform/function-attributes.ts';
import { hashName, stripSuffixes } from '../profile/profile-names.ts';
import { listDefinitions, toLinkageName, updateHeader, type Definition } from './definitions.ts';

const USE_SAMPLE_PROFILE = '"use-sample-profile"';

/** Adds "use-sample-profile" to every definition, because the sample loader skips functions without it. */
export function addUseSampleProfileAttribute(module: LlvmModule): void {
  for (const { name, header } of listDefinitions(module)) {
    const attributes = new Map(module.attributes.expandGroups(header.attributes));
    if (attributes.has(USE_SAMPLE_PROFILE)) continue;
    attributes.set(USE_SAMPLE_PROFILE, USE_SAMPLE_PROFILE);
    updateHeader(module, name, { attributes: internFunctionAttributes(module, attributes) });
  }
}

/** Replaces the MD5 function names in the flat text sample profile `text` with the symbols of `module` that have them. */
export function resolveMd5Names(module: LlvmModule, text: string): string {
  const symbols = module.symbols.listSymbols().map(toLinkageName);
  const names = new Map(
    [...symbols.map(stripSuffixes), ...symbols].map((name) => [BigInt.asUintN(64, hashName(name)).toString(), name]),
  );
  // A name starts a record or is a call target. A line offset, in contrast, is followed by a colon and a space.
  return text.replace(/(?<=^| )\d+(?=:\d)/gm, (hash) => names.get(hash) ?? hash);
}

export function hasDebugInfo(module: LlvmModule): boolean {
  return listDefinitions(module).some(({ header }) => getAttachment(header.attachments, 'dbg'));
}

/** Whether `add-discriminators` has run, as it does under -fdebug-info-for-profiling. */
export function hasDiscriminators(module: LlvmModule): boolean {
  return module.overlay.source.bytes.includes(' discriminator: ');
}

export function hasPseudoProbes(module: LlvmModule): boolean {
  return module.metadata.get('!llvm.pseudo_probe_desc') !== null;
}

/** Returns `FILE:LINE` of the `DISubprogram` of `definition`, as LLVM's diagnostics print it; null if it has none. */
export function getStartLocation({ metadata }: LlvmModule, { header }: Definition): string | null {
  const subprogram = metadata.get(getAttachment(header.attachments, 'dbg'));
  const fileName = getField(metadata.get(getField(subprogram, 'file')), 'filename');
  return fileName && `${parseStringOperand(fileName)}:${getField(subprogram, 'line') ?? 0}`;
}
