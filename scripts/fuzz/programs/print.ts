import { LIBRARY_DECLARATIONS } from './library-calls.ts';
import { PROBE_PREFIX, PROFILE_PLACEHOLDER, type ModuleBuilder } from './module-builder.ts';
import { formatProfileNode, addProfileSummary, type Counts } from './profiles.ts';

const PROBE_LINE = new RegExp(`^\\${PROBE_PREFIX}(.*\n)`, 'gm');

/** Some transformations require a target triple. */
const IS_X64_LINUX = process.platform === 'linux' && process.arch === 'x64';

/** Intrinsics, and functions defined by runner.cpp or the system libraries. */
const DECLARATIONS = [
  'void @observe(i32) nounwind',
  'void @count(i32, i32) nounwind',
  'void @may_throw(i32)',
  'void @fail(i32) noreturn',
  'void @stop(i32) cold noreturn nounwind',
  'ptr @map_record() nounwind',
  'void @trim_record(i32, i32) nounwind',
  'ptr @get_aliased_function() nounwind',
  'void @first_alias(i32) nounwind',
  'void @second_alias(i32) nounwind',
  'ptr @get_guarded_bytes(i32, i32) nounwind',
  'ptr @get_heap_bytes(i32, i32) nounwind',
  'ptr @get_string(i32) nounwind',
  'i32 @strcmp(ptr, ptr) nounwind willreturn memory(argmem: read)',
  'i32 @memcmp(ptr, ptr, i64) nounwind willreturn memory(argmem: read)',
  'i32 @strncmp(ptr, ptr, i64) nounwind willreturn memory(argmem: read)',
  ...LIBRARY_DECLARATIONS,
  'double @fmod(double, double) nounwind willreturn',
  'i32 @__gxx_personality_v0(...)',
  'ptr @__cxa_begin_catch(ptr)',
  'void @__cxa_end_catch()',
  'i32 @llvm.eh.typeid.for.p0(ptr) nounwind memory(none)',
  'i32 @llvm.umin.i32(i32, i32) nounwind speculatable willreturn memory(none)',
  'i32 @llvm.smax.i32(i32, i32) nounwind speculatable willreturn memory(none)',
  '{ i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32) nounwind speculatable willreturn memory(none)',
  'void @llvm.assume(i1 noundef) nounwind willreturn memory(inaccessiblemem: write)',
  'void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1 immarg) nounwind willreturn memory(argmem: readwrite)',
  'void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1 immarg) nounwind willreturn memory(argmem: readwrite)',
  'void @llvm.memset.p0.i64(ptr, i8, i64, i1 immarg) nounwind willreturn memory(argmem: write)',
  'ptr @llvm.stacksave.p0() nounwind willreturn',
  'void @llvm.stackrestore.p0(ptr) nounwind willreturn',
  'void @llvm.va_start.p0(ptr) nounwind willreturn',
  'void @llvm.va_end.p0(ptr) nounwind willreturn',
  'void @llvm.dbg.value(metadata, metadata, metadata) nounwind speculatable willreturn memory(none)',
  'void @llvm.dbg.declare(metadata, metadata, metadata) nounwind speculatable willreturn memory(none)',
];

/** Prints the module with the probes that report profile counts to the runner. */
export function printInstrumentedModule(moduleBuilder: ModuleBuilder): string {
  const code = moduleBuilder.functions.join('\n\n').replace(PROBE_LINE, '$1').replace(PROFILE_PLACEHOLDER, '');
  return printModule(moduleBuilder, code, moduleBuilder.nodes, []);
}

export function printProfiledModule(moduleBuilder: ModuleBuilder, counts: Counts, { hasSummary = true } = {}): string {
  const nodes = [...moduleBuilder.nodes];
  const addMetadata = (node: string): string => `!${nodes.push(node) - 1}`;
  const attachProfile = (_: string, comma: string, site: string): string => {
    const node = formatProfileNode(moduleBuilder.sites[Number(site)], counts[Number(site)] ?? []);
    return node ? `${comma} !prof ${addMetadata(node)}` : '';
  };
  const code = moduleBuilder.functions.join('\n\n').replace(PROBE_LINE, '').replace(PROFILE_PLACEHOLDER, attachProfile);
  return printModule(moduleBuilder, code, nodes, hasSummary ? [addProfileSummary(counts, addMetadata)] : []);
}

function printModule(moduleBuilder: ModuleBuilder, code: string, nodes: string[], flags: string[]): string {
  const lifetimes = ['start', 'end'].map(
    (end) =>
      `void @llvm.lifetime.${end}.p0(${moduleBuilder.isNewest ? '' : 'i64 immarg, '}ptr) nounwind willreturn memory(argmem: readwrite)`,
  );
  const isUsed = (declaration: string): boolean => code.includes(/@[\w.]+/.exec(declaration)?.[0] ?? '');
  const defaultFlags = ['!{i32 2, !"Debug Info Version", i32 3}', '!{i32 7, !"PIE Level", i32 2}'];
  const allFlags = [...defaultFlags.map((_, i) => `!${nodes.length + i}`), ...flags];
  const sections = [
    [
      ...(moduleBuilder.seed % 3 === 0 ? [] : ["; ModuleID = 'fuzz.c'"]),
      'source_filename = "fuzz.c"',
      'target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"',
      ...(IS_X64_LINUX ? ['target triple = "x86_64-pc-linux-gnu"'] : []),
    ],
    [
      '@memory = external global [16 x i32]',
      '@_ZTIi = external constant ptr',
      '@constants = internal constant [4 x i32] [i32 1, i32 0, i32 3, i32 2], align 4',
      ...moduleBuilder.globals,
    ],
    [code],
    [...DECLARATIONS, ...lifetimes].filter(isUsed).map((declaration) => `declare ${declaration}`),
    ['uwtable', 'nounwind uwtable', 'noinline uwtable'].map((attributes, i) => `attributes #${i} = { ${attributes} }`),
    ['!llvm.dbg.cu = !{!0}', `!llvm.module.flags = !{${allFlags.join(', ')}}`],
    [...nodes, ...defaultFlags].map((node, i) => `!${i} = ${node}`),
  ];
  return `${sections.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
