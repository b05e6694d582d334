import type { Module } from '../../core/ir/module.ts';
import type { InputFile, OpenOptions } from '../format.ts';
import { Overlay } from './ir/overlay.ts';
import { LlvmModule } from './module.ts';
import { hasDemangledNames, quoteDemangledNames } from './partial/demangled-names.ts';
import { PartialLlvmModule } from './partial/module.ts';
import { splitPassDumps } from './partial/pass-dumps.ts';
import { normalizeLineEndings } from './reader/line-endings.ts';
import { describeOutdatedProducer } from './reader/producer.ts';
import { Source } from './reader/source.ts';

const WHOLE_MODULE_HINT = 'It can only be viewed. To optimize or export, open the output of `clang -S -emit-llvm`.';

/** Opens a whole module for editing, and any other IR text for viewing. */
export function openLlvmText(file: InputFile, options: OpenOptions): Module {
  const bytes = normalizeLineEndings(file.bytes);
  const openFragment = (fragment: Buffer, cause: string, line?: number): Module => {
    options.warn?.(`${file.name}: ${cause}. It can only be viewed.`);
    const dump = { name: 'Input', functionNames: null, bytes: fragment, firstLine: 1 };
    return new PartialLlvmModule([dump], { file: file.name, line, cause, hint: WHOLE_MODULE_HINT }, options);
  };
  const dumps = splitPassDumps(bytes);
  if (dumps.length > 1 || (dumps.length === 1 && !dumps[0].bytes.includes('; ModuleID = '))) {
    const cause = "this is a log of LLVM's passes, not one module";
    return new PartialLlvmModule(dumps, { file: file.name, cause, hint: WHOLE_MODULE_HINT }, options);
  }
  if (hasDemangledNames(bytes)) return openFragment(quoteDemangledNames(bytes), 'the symbols of this IR are demangled');
  const source = new Source({ name: file.name, bytes }, options.warn);
  if (source.missingDefinition) {
    const { name, line } = source.missingDefinition;
    return openFragment(bytes, `this IR is partial: ${name} is used but never defined`, line);
  }
  const producer = describeOutdatedProducer(source);
  if (producer) {
    options.warn?.(
      `${file.name}: this IR is from ${producer}, and Hotbench supports LLVM 19 to 22. Its output requires LLVM 19 or later.`,
    );
  }
  return new LlvmModule(new Overlay(source));
}
