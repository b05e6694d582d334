// Statements whose behavior depends on the linker, the loader or the page tables. runner.cpp defines their callees.
import type { Block, FunctionBuilder } from './function-builder.ts';
import { emitMaskedValue } from './expressions.ts';
import { emitByteCompareLoop } from './memory.ts';

/** Adds a branch site that always records `outcome`, as if the profile came from another deployment. */
function addFixedSite(body: FunctionBuilder, outcome: boolean): string {
  return body.addConditionalSite(String(outcome));
}

function emitBranchAtSite(body: FunctionBuilder, compare: string, site: string, targets: Block[]): void {
  body.emitInstruction(`br i1 ${body.emitValue(compare)}, ${targets.map((to) => body.addEdge(to)).join(', ')}${site}`);
}

/** A record spans two pages, and a call may revoke the page of its optional field and clear its presence flag. */
function emitUnmappedField(body: FunctionBuilder): void {
  const optionalIndex = body.random.nextInt(0, 1);
  const record = body.emitValue('call ptr @map_record()');
  const emitFieldLoad = (index: number): string =>
    body.emitValue(`load i32, ptr ${body.emitValue(`getelementptr inbounds i32, ptr ${record}, i64 ${index}`)}`);
  const initialValue = emitFieldLoad(optionalIndex);
  body.emitInstruction(`call void @trim_record(i32 ${optionalIndex}, i32 ${body.emitValue('and i32 %flags, 128')})`);
  const join = body.createBlock();
  for (const index of [1 - optionalIndex, optionalIndex]) {
    const next = body.createBlock();
    body.emitBranch(body.emitValue(`icmp ne i32 ${emitFieldLoad(index)}, 0`), next, join);
    body.enterBlock(next);
  }
  body.emitInstruction(`call void @observe(i32 ${initialValue})`);
  body.emitJump(join);
  body.enterBlock(join);
}

/** Compares a pointer with two symbols that have the same address. The profile shows only the second compare hit. */
function emitAliasedCompares(body: FunctionBuilder): void {
  const pointer = body.emitValue('call noundef ptr @get_aliased_function()');
  const sites = [addFixedSite(body, false), addFixedSite(body, true)];
  const join = body.createBlock();
  // The arms call different functions, or LLVM would itself merge the compares.
  ['@first_alias', '@second_alias'].forEach((symbol, i) => {
    const [hit, miss] = [body.createBlock(), body.createBlock()];
    emitBranchAtSite(body, `icmp eq ptr ${pointer}, ${symbol}`, sites[i], [hit, miss]);
    body.enterBlock(hit);
    body.emitInstruction(`call void ${symbol}(i32 ${i})`);
    body.emitJump(join);
    body.enterBlock(miss);
  });
  body.emitJump(join);
  body.enterBlock(join);
}

/** Calls a function that no library defines, in code that never runs. The profile shows it as a hot callee. */
function emitMissingFunctionCall(body: FunctionBuilder): void {
  const { moduleBuilder } = body;
  moduleBuilder.unsafeOptions.add('binding');
  const name = `missing${moduleBuilder.seed}_${moduleBuilder.globals.length}`;
  moduleBuilder.globals.push(`declare void @${name}(i32)`);
  const [call, join] = [body.createBlock(), body.createBlock()];
  // No workload sets the sign bit of `flags`.
  emitBranchAtSite(body, 'icmp slt i32 %flags, 0', addFixedSite(body, true), [call, join]);
  body.enterBlock(call);
  body.emitInstruction(`call void @${name}(i32 %x)`);
  body.emitJump(join);
  body.enterBlock(join);
  const target = body.emitValue('call ptr @get_aliased_function()');
  body.emitInstruction(`call void ${target}(i32 %y) nounwind${body.addSite({ kind: 'targets', names: [name] }, '0')}`);
}

/** Scans two buffers that differ only in their last byte. `allocator` determines what follows that byte. */
function emitScanToEnd(body: FunctionBuilder, allocator: string): void {
  const length = body.emitValue(`add i32 ${emitMaskedValue(body, 15)}, 12`);
  const [first, second] = [0, 1].map((side) => body.emitValue(`call ptr ${allocator}(i32 ${side}, i32 ${length})`));
  emitByteCompareLoop(body, { first, second, limit: '1000' });
}

function emitScanToHeapBlockEnd(body: FunctionBuilder): void {
  body.moduleBuilder.unsafeOptions.add('scans');
  body.moduleBuilder.needsMemcheck = true;
  emitScanToEnd(body, '@get_heap_bytes');
}

/** Observes the magnitude of the result of `strcmp`, which the runner's version does not derive from the bytes. */
function emitStringCompare(body: FunctionBuilder): void {
  const [first, second] = ['%x', '%y'].map((index) => body.emitValue(`call ptr @get_string(i32 ${index})`));
  body.emitInstruction(`call void @observe(i32 ${body.emitValue(`call i32 @strcmp(ptr ${first}, ptr ${second})`)})`);
}

export function emitDeploymentStatement(body: FunctionBuilder): void {
  body.random.pickWeighted([
    [3, emitUnmappedField],
    [2, emitAliasedCompares],
    [2, emitMissingFunctionCall],
    [3, () => emitScanToEnd(body, '@get_guarded_bytes')],
    [1, emitScanToHeapBlockEnd],
    [2, emitStringCompare],
  ])(body);
}
