import type { MachineInstruction } from '../../../shared/assembly.ts';
import { parseFunctionText, splitFunctions } from '../../core/assembly/compiler-output.ts';
import { InputError } from '../../core/errors.ts';
import { groupBy } from '../../core/group-by.ts';
import type { Module } from '../../core/ir/module.ts';
import { withToolchain } from '../../toolchain/toolchain.ts';
import { compileModuleToAssembly } from '../llvm/build-program.ts';
import { toIrFile } from '../llvm/ir-files.ts';
import { listCallEdges } from '../call-edges.ts';
import { readBinary } from '../samples/binaries.ts';
import { toToolOptions, type TaskContext } from '../task-context.ts';
import { assertBuildable } from '../export.ts';
import { Disassembler } from './disassembler.ts';
import { removeNameSuffix } from './profile-names.ts';

/** The functions of a binary, or of a module after code generation. */
export interface MachineCode {
  symbols: ReadonlySet<string>;
  /** Empty if `symbols` lacks `name`. */
  getInstructions(name: string): MachineInstruction[];
  /** The direct and indirect callers of the module's function `name`, nearest and hottest first. Empty for a binary. */
  listCallers(name: string): Iterable<string>;
}

/**
 * Compiles all of `module`, because inlining and interprocedural optimization make each function depend on the rest.
 * With `isLinked`, the module is a whole program that awaits link-time optimization.
 */
export async function compileMachineCode(
  module: Module,
  { isLinked = false }: { isLinked?: boolean },
  context: TaskContext,
): Promise<MachineCode> {
  assertBuildable(module.format, module.fileName);
  context.progress?.({ label: 'Compiling to assembly', fraction: null });
  const ir = toIrFile({ name: module.fileName, bytes: Buffer.concat([...module.write()]) });
  const functions = splitFunctions(
    await withToolchain(toToolOptions(context), (toolchain) => compileModuleToAssembly(toolchain, ir, isLinked)),
  );
  let callersByName: Map<string, { caller: string }[]> | undefined;
  return {
    symbols: new Set(functions.keys()),
    getInstructions(name) {
      const text = functions.get(name);
      return text ? parseFunctionText(text) : [];
    },
    *listCallers(name) {
      callersByName ??= groupBy(
        listCallEdges(module).sort((a, b) => b.count - a.count || 0),
        ({ callee }) => callee,
      );
      const visitedNames = new Set([name]);
      for (const callee of visitedNames) {
        if (callee !== name) yield callee;
        for (const { caller } of callersByName.get(callee) ?? []) visitedNames.add(caller);
      }
    },
  };
}

/** Local functions with the same name are listed as one. */
export async function readMachineCode(file: string, { signal }: TaskContext): Promise<MachineCode> {
  const binary = readBinary(file);
  if (!binary?.hasSymbolTable || binary.segments.length === 0) {
    throw new InputError({
      file,
      cause: 'the file is not a linked, little-endian ELF binary with a symbol table',
      hint: 'Pass an unstripped executable or shared library, or an LLVM module.',
    });
  }
  const functions = groupBy(await new Disassembler(binary, signal).readAllFunctions(), ({ name }) =>
    removeNameSuffix(name),
  );
  return {
    symbols: new Set(functions.keys()),
    getInstructions: (name) => (functions.get(name) ?? []).flatMap(({ instructions }) => instructions),
    listCallers: () => [],
  };
}

/** Returns the nearest caller of `name` that has a symbol in each of `builds`. */
export function findInliningCaller(name: string, builds: readonly MachineCode[]): string | undefined {
  for (const build of builds) {
    for (const caller of build.listCallers(name)) {
      if (builds.every(({ symbols }) => symbols.has(caller))) return caller;
    }
  }
  return undefined;
}
