import type { Source } from './source.ts';

const MIN_LLVM_MAJOR = 19;
/** rustc 1.82 is the first release on LLVM 19. */
const MIN_RUSTC_MINOR = 82;
/** The version numbers of Apple's clang are unrelated to LLVM's. */
const PRODUCER = /!"(?!Apple)[^"\n]*?(?:clang version (\d+)|rustc version 1\.(\d+))/;
const TYPED_POINTER = /^(?:define|declare| +(?:%\S+ = )?(?:load|store)) [^"\n;]*\bi\d+\*/m;
const TYPED_POINTER_PREFIX_BYTES = 65536;

/** Names the compiler version that wrote `source` if it is older than the supported ones, else returns null. */
export function describeOutdatedProducer(source: Source): string | null {
  const ident = source.entities.get('!llvm.ident');
  const node = Number(ident && /\{\s*!(\d+)/.exec(source.getText(ident.start, ident.end))?.[1]);
  const { nodeStarts, nodeEnds } = source.scan;
  const match = nodeStarts[node] === undefined ? null : PRODUCER.exec(source.getText(nodeStarts[node], nodeEnds[node]));
  if (Number(match?.[1]) < MIN_LLVM_MAJOR) return `LLVM ${match?.[1]}`;
  if (Number(match?.[2]) < MIN_RUSTC_MINOR) return `rustc 1.${match?.[2]} (LLVM 18 or older)`;
  const hasTypedPointers = !match && TYPED_POINTER.test(source.getText(0, TYPED_POINTER_PREFIX_BYTES));
  return hasTypedPointers ? 'LLVM 16 or older (it has typed pointers)' : null;
}
