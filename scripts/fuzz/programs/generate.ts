import { FunctionBuilder } from './function-builder.ts';
import { emitDirectCall, emitFunctionExit } from './calls.ts';
import { emitDeploymentStatement } from './deployment.ts';
import { ModuleBuilder, type Callee } from './module-builder.ts';
import { emitBiasedCondition, pickOperand } from './expressions.ts';
import { addStackSlot } from './memory.ts';
import { emitProbedIdioms } from './probes.ts';
import { emitHotIdiom, emitStatements } from './statements.ts';

const LAST_PARAMETERS = { plain: 'ptr %p', byval: 'ptr byval([4 x i32]) align 4 %p', varargs: 'ptr %p, ...' };
const MAX_RECURSION = 3;

export function getEntryName(seed: number): string {
  return `run${seed}`;
}

/** Generates a small program without undefined behaviour. A function calls only itself and earlier functions. */
export function generateProgram(seed: number, version: number): ModuleBuilder {
  const moduleBuilder = new ModuleBuilder(seed, version);
  const { random } = moduleBuilder;
  const sharedGlobal = moduleBuilder.addGlobal('global [4 x i32] [i32 9, i32 8, i32 7, i32 6]');
  random.generateArray(1, 3, (index) => {
    const kind = random.pickItem(['plain', 'plain', 'plain', 'plain', 'plain', 'byval', 'varargs'] as const);
    const convention = kind === 'plain' && random.nextBoolean(0.2) ? 'fastcc ' : '';
    addFunction(moduleBuilder, { name: `f${seed}_${index}`, kind, convention, cost: 1 }, sharedGlobal);
  });
  addFunction(moduleBuilder, { name: getEntryName(seed), kind: 'plain', convention: '', cost: 1 }, sharedGlobal);
  return moduleBuilder;
}

function addFunction(moduleBuilder: ModuleBuilder, signature: Callee, sharedGlobal: string): void {
  const { random } = moduleBuilder;
  const isEntry = signature.name === getEntryName(moduleBuilder.seed);
  const body = new FunctionBuilder(moduleBuilder, signature, random.nextInt(0, 9));
  const profilePlaceholder = body.addSite({ kind: 'entry' }, '0').slice(1);
  body.pointers.push(signature.kind === 'byval' ? '%p' : sharedGlobal);
  if (!isEntry && random.nextBoolean(0.5)) emitEarlyReturn(body);
  if (signature.kind === 'varargs') emitVariadicRead(body);
  const isRecursive = signature.kind === 'plain' && random.nextBoolean(0.1);
  if (isRecursive) emitRecursion(body);
  if (isEntry && random.nextBoolean(0.4)) emitDeploymentStatement(body);
  if (random.nextBoolean(isEntry ? 0.8 : 0.1)) emitHotIdiom(body);
  if (isEntry && random.nextBoolean(0.5)) emitProbedIdioms(body);
  emitStatements(body, 3);
  if (isEntry) for (const callee of moduleBuilder.callees) emitDirectCall(body, callee);
  emitFunctionExit(body, { mayAbort: false });
  if (isRecursive) signature.cost *= MAX_RECURSION + 1;

  const linkage = isEntry ? '' : random.pickItem(['internal ', 'internal ', 'dso_local ', 'linkonce_odr ', 'weak ']);
  const header = [
    `define ${linkage}${signature.convention}i32 @${signature.name}`,
    `(i32 ${random.pickItem(['', 'noundef '])}%x, i32 %y, i32 %flags, ${LAST_PARAMETERS[signature.kind]})`,
    ` #${random.pickItem([0, 0, 0, moduleBuilder.hasExceptions ? 0 : 1, 2])}`,
    moduleBuilder.hasExceptions ? ' personality ptr @__gxx_personality_v0' : '',
    body.debug ? ` !dbg ${body.debug.subprogram}` : '',
  ];
  const text = `${header.join('')}${profilePlaceholder} {\n${body.printBlocks()}\n}`;
  moduleBuilder.functions.push(random.nextBoolean(0.5) ? numberValues(text) : text);
  moduleBuilder.callees.push(signature);
}

function emitEarlyReturn(body: FunctionBuilder): void {
  const [returnBlock, continueBlock] = [body.createBlock(), body.createBlock()];
  body.emitBranch(emitBiasedCondition(body, true), returnBlock, continueBlock);
  body.enterBlock(returnBlock);
  if (body.random.nextBoolean(0.4)) emitStatements(body, 1);
  body.emitInstruction(`ret i32 ${pickOperand(body)}`);
  body.enterBlock(continueBlock);
}

function emitVariadicRead(body: FunctionBuilder): void {
  const list = addStackSlot(body, '[4 x ptr]');
  body.emitInstruction(`call void @llvm.va_start.p0(ptr ${list})`);
  body.assignVariable(body.emitValue(`va_arg ptr ${list}, i32`));
  body.emitInstruction(`call void @llvm.va_end.p0(ptr ${list})`);
}

function emitRecursion(body: FunctionBuilder): void {
  const { convention, name } = body.signature;
  const [recursiveBlock, join] = [body.createBlock(), body.createBlock()];
  const decremented = body.emitValue('add i32 %x, -1');
  body.emitBranch(body.emitValue(`icmp ult i32 ${decremented}, ${MAX_RECURSION}`), recursiveBlock, join);
  body.enterBlock(recursiveBlock);
  body.assignVariable(
    body.emitValue(`call ${convention}i32 @${name}(i32 ${decremented}, i32 ${pickOperand(body)}, i32 %flags, ptr %p)`),
  );
  body.emitJump(join);
  body.enterBlock(join);
}

/** Replaces value names in `text` with slot numbers, as release builds of clang emit them. */
function numberValues(text: string): string {
  const definitions = [...text.matchAll(/^(?: {2}%)?(v\d+)(?::| =)/gm)];
  const numbers = new Map(definitions.map(([, name], number) => [name, number]));
  return text.replace(/\bv\d+\b/g, (name) => String(numbers.get(name)));
}
