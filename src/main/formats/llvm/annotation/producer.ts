import { parseStringOperand } from '../ir/metadata.ts';
import type { LlvmModule } from '../module.ts';
import { listDefinitions, toLinkageName } from './definitions.ts';

/** The first rustc 1.x minor version that uses each LLVM major version, newest first. */
const RUSTC_LLVM_VERSIONS: [minor: number, major: number][] = [
  [95, 22],
  [91, 21],
  [87, 20],
  [0, 19],
];

/** Tokens that older parsers reject, with the LLVM version that introduced each, newest first. */
const NEWER_SYNTAX: [major: number, token: string][] = [
  [22, 'target_mem0: '],
  [22, ' nocreateundeforpoison '],
  [21, ' captures('],
  [20, ' = icmp samesign '],
];

const CXX_RUNTIME_SYMBOL = /^(_Z(?!.*17h[0-9a-f]{16}E)|__gxx_personality|__cxa_(?!atexit|thread_atexit))/;
const RUST_SYMBOL = /^(_ZN|_R)/;

/** Returns the newest LLVM major version among the compilers in `!llvm.ident`; undefined if none is known. */
export function getProducerMajor(module: LlvmModule): number | undefined {
  return Math.max(0, ...listProducers(module).map(parseProducerMajor)) || undefined;
}

/** Returns the LLVM major version that the syntax of the imported text requires; undefined if any version reads it. */
export function getSyntaxMajor({ overlay: { source } }: LlvmModule): number | undefined {
  // The initializer of a global may be a string that contains any token.
  const globals = source.scan.entities.filter(({ kind }) => kind === 'global');
  const hasToken = (token: string): boolean => {
    let offset = source.bytes.indexOf(token, source.span.start);
    for (const { start, end } of globals) {
      if (offset < start) break;
      if (offset < end) offset = source.bytes.indexOf(token, end);
    }
    return offset >= 0;
  };
  return NEWER_SYNTAX.find(([, token]) => hasToken(token))?.[0];
}

/** Early passes add `local_unnamed_addr` to nearly every function; unoptimized front-end IR has none. */
export function isFromFrontEnd(module: LlvmModule): boolean {
  return !listDefinitions(module).some(({ header }) =>
    module.attributes.expandGroups(header.attributes).has('local_unnamed_addr'),
  );
}

/** Whether calls are marked `tail`, which the optimization pipeline does only after instrumentation. */
export function hasTailCallMarkers(module: LlvmModule): boolean {
  return module.overlay.source.bytes.includes(' tail call ');
}

/** Returns the languages, other than C, whose standard library `module` calls. */
export function listRuntimeLanguages(module: LlvmModule): ('c++' | 'rust')[] {
  const { symbols } = module;
  const hasDeclaration = (pattern: RegExp): boolean =>
    symbols.listSymbols().some((symbol) => pattern.test(toLinkageName(symbol)) && symbols.isDeclaredFunction(symbol));
  const isFromRustc = listProducers(module).some((producer) => producer.startsWith('rustc version'));
  return [
    ...(hasDeclaration(CXX_RUNTIME_SYMBOL) ? (['c++'] as const) : []),
    ...(isFromRustc && hasDeclaration(RUST_SYMBOL) ? (['rust'] as const) : []),
  ];
}

function listProducers({ metadata }: LlvmModule): string[] {
  const nodes = new Set(metadata.get('!llvm.ident')?.operands);
  return Array.from(nodes, (node) => parseStringOperand(metadata.get(node)?.operands[0] ?? '""'));
}

/** Returns 0 for an unknown compiler, and for Apple's clang, whose version numbers are not LLVM's. */
function parseProducerMajor(producer: string): number {
  const [, clangMajor, rustcMinor] = /^(?!Apple).*?(?:clang version (\d+)|rustc version 1\.(\d+))/.exec(producer) ?? [];
  return Number(clangMajor ?? RUSTC_LLVM_VERSIONS.find(([minor]) => Number(rustcMinor) >= minor)?.[1] ?? 0);
}
