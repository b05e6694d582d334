import { expect } from 'vitest';
import { llvmFormat } from '../../src/main/formats/llvm/index.ts';
import type { LlvmModule } from '../../src/main/formats/llvm/module.ts';
import type { StepRequest } from '../../src/shared/pass-description.ts';
import type { Remark } from '../../src/shared/remark.ts';
import { interpretIr, runLlvm, verifyIr, type Ir } from './llvm.ts';
import { runStep } from '../../src/main/services/run-step.ts';

export function openIr(ir: Ir, warn?: (message: string) => void) {
  return llvmFormat.open({ name: 'test.ll', bytes: Buffer.from(ir) }, { warn }) as LlvmModule;
}

export function exportBytes(module: Pick<LlvmModule, 'write'>, options?: { reprint: boolean }) {
  return Buffer.concat([...module.write(options)]);
}

export const exportIr = (module: Pick<LlvmModule, 'write'>) => exportBytes(module).toString();

/** Exports `module` as text and verifies it with `opt`. */
export function exportVerifiedIr(module: Pick<LlvmModule, 'write'>) {
  const text = exportIr(module);
  verifyIr(text);
  return text;
}

/** Imports, runs one step and exports. */
export function optimizeIr(ir: Ir, request: StepRequest) {
  const remarks: Remark[] = [];
  const warnings: string[] = [];
  const observer = {
    onRemark: (remark: Remark) => remarks.push(remark),
    onWarning: (text: string) => warnings.push(text),
  };
  const module = runStep(openIr(ir), request, observer) as LlvmModule;
  return { module, text: exportIr(module), remarks, warnings, codes: remarks.map(({ code }) => code) };
}

/** Runs `pass` on `ir`, and verifies the output with `opt` if it changed. */
export function applyPass(pass: string, ir: Ir, request: Omit<StepRequest, 'passes'> = {}) {
  const result = optimizeIr(ir, { passes: [pass], ...request });
  if (result.module.getChanges().length > 0) verifyIr(result.text);
  return result;
}

export const simplifyIr = (ir: Ir, settings = {}) => optimizeIr(ir, { passes: ['simplify'], settings }).text;

export function loadCountedFunction(module: LlvmModule, name: string) {
  const func = module.load(name);
  module.computeCounts(func);
  return func;
}

export function expectSameOutput(before: string, after: string) {
  const { stdout, status } = interpretIr(before);
  expect(interpretIr(after)).toMatchObject({ stdout, status });
}

export function compileC(source: string, ...flags: string[]) {
  return runLlvm('clang', ['-x', 'c', ...flags, '-S', '-emit-llvm', '-o', '-', '-'], { input: source });
}

/** Returns the definition of the function `name` in the module `text`. */
export function extractDefinition(text: string, name: string) {
  const start = text.search(new RegExp(`define .*@${name.replaceAll('.', '\\.')}\\(`));
  expect(start, `${name} is defined`).toBeGreaterThanOrEqual(0);
  return text.slice(start, text.indexOf('\n}', start));
}

/** Returns `callCount` calls to `@work`, to make a block exceed a pass's size threshold. */
export const makeWorkCalls = (callCount: number, argument = '1') =>
  `call void @work(i32 ${argument})\n`.repeat(callCount);
