import type { FunctionBuilder } from './function-builder.ts';
import type { Callee } from './module-builder.ts';
import { emitBiasedCondition, emitMaskedValue, pickOperand, emitSelect, pickVariable } from './expressions.ts';

/** Bounds the statements executed by one call site, at any nesting depth of loops and calls. */
const MAX_CALL_COST = 600;

/** Emits a `call`, or an `invoke` if a landing pad is active. `result` is the name of the returned value. */
export function emitCallOrInvoke(
  body: FunctionBuilder,
  call: string,
  { result = '', profile = '', marker = '' } = {},
): void {
  const assignmentPrefix = result && `${result} = `;
  if (!body.landingPad) return body.emitInstruction(`${assignmentPrefix}${marker}call ${call}${profile}`);
  const next = body.createBlock();
  const site = body.moduleBuilder.sites.length;
  const profilePlaceholder = profile || body.addSite({ kind: 'invoke' }, '0');
  body.emitInstruction(
    `${assignmentPrefix}invoke ${call}\n          to ${body.addEdge(next)} unwind ${body.addEdge(body.landingPad)}${profilePlaceholder}`,
  );
  body.enterBlock(next);
  if (!profile) body.emitProbe(site, '1');
}

function getCalleesWithinBudget(body: FunctionBuilder): Callee[] {
  return body.moduleBuilder.callees.filter(({ cost }) => cost * body.maxExecutionCount <= MAX_CALL_COST);
}

function emitLeadingArguments(body: FunctionBuilder): string {
  const { random } = body;
  const [x, flags] = [
    random.nextBoolean(0.5) ? '%x' : pickOperand(body),
    random.nextBoolean(0.65) ? '%flags' : random.nextInt(0, 3),
  ];
  return `i32 ${x}, i32 ${pickOperand(body)}, i32 ${flags}`;
}

function emitCall(body: FunctionBuilder, { kind, convention, cost }: Callee, target: string, profile = ''): void {
  const { random } = body;
  const pointer = random.pickItem(kind === 'byval' ? body.pointers : [...body.pointers, '%p', '%p', 'null']);
  const trailingArguments = {
    plain: `ptr ${pointer}`,
    byval: `ptr byval([4 x i32]) align 4 ${pointer}`,
    varargs: `ptr ${pointer}, i32 ${pickOperand(body)}`,
  }[kind];
  const type = kind === 'varargs' ? 'i32 (i32, i32, i32, ptr, ...)' : 'i32';
  const isOffStack = pointer === '%p' ? body.signature.kind !== 'byval' : !pointer.startsWith('%');
  const marker = kind === 'plain' && isOffStack && random.nextBoolean(0.5) ? 'tail ' : '';
  const result = body.createName();
  emitCallOrInvoke(body, `${convention}${type} ${target}(${emitLeadingArguments(body)}, ${trailingArguments})`, {
    result,
    profile,
    marker,
  });
  body.signature.cost += cost * body.maxExecutionCount;
  body.assignVariable(result);
}

export function emitObserveCall(body: FunctionBuilder): void {
  if (body.moduleBuilder.hasExceptions && body.random.nextBoolean(0.5))
    emitCallOrInvoke(body, `void @may_throw(i32 ${pickVariable(body)})`);
  else body.emitInstruction(`call void @observe(i32 ${pickVariable(body)})`);
}

export function emitDirectCall(
  body: FunctionBuilder,
  callee: Callee | undefined = body.random.pickItem(getCalleesWithinBudget(body)),
): void {
  if (callee) emitCall(body, callee, `@${callee.name}`);
  else emitObserveCall(body);
}

export function emitIndirectCall(body: FunctionBuilder): void {
  const { random, moduleBuilder } = body;
  const prototype = random.pickItem(getCalleesWithinBudget(body));
  if (!prototype) return emitObserveCall(body);
  const compatibleCallees = getCalleesWithinBudget(body).filter(
    ({ kind, convention }) => kind === prototype.kind && convention === prototype.convention,
  );
  const names = random.generateArray(4, 4, () => random.pickItem(compatibleCallees).name);
  const table = moduleBuilder.addGlobal(
    `${random.pickItem(['constant', 'global'])} [4 x ptr] [${names.map((name) => `ptr @${name}`).join(', ')}]`,
  );
  const index = random.nextBoolean(0.7)
    ? emitMaskedValue(body, 3)
    : emitSelect(body, emitBiasedCondition(body, true), 'i32', '0', '1');
  const target = body.emitValue(
    `load ptr, ptr ${body.emitValue(`getelementptr inbounds ptr, ptr ${table}, i32 ${index}`)}`,
  );
  const cost = Math.max(...compatibleCallees.map((callee) => callee.cost));
  emitCall(body, { ...prototype, cost }, target, body.addSite({ kind: 'targets', names }, index));
}

/** Terminates the block with a return, a `musttail` call, or a noreturn call if `mayAbort` is set. */
export function emitFunctionExit(body: FunctionBuilder, { mayAbort = true } = {}): void {
  const { random, moduleBuilder, signature } = body;
  if (mayAbort && random.nextBoolean(0.3)) {
    if (moduleBuilder.hasExceptions) emitCallOrInvoke(body, `void @fail(i32 ${pickVariable(body)})`);
    else body.emitInstruction(`call void @stop(i32 ${pickVariable(body)})`);
    return body.emitInstruction('unreachable');
  }
  const tailCallee = getCalleesWithinBudget(body).find(
    ({ kind, convention }) => kind === 'plain' && convention === signature.convention,
  );
  if (tailCallee && signature.kind === 'plain' && random.nextBoolean(0.06)) {
    signature.cost += tailCallee.cost;
    const call = `musttail call ${tailCallee.convention}i32 @${tailCallee.name}(${emitLeadingArguments(body)}, ptr %p)`;
    return body.emitInstruction(`ret i32 ${body.emitValue(call)}`);
  }
  const [first, second] = body.state.variables;
  body.emitInstruction(
    `ret i32 ${mayAbort && random.nextBoolean(0.5) ? pickOperand(body) : body.emitValue(`add i32 ${first}, ${second}`)}`,
  );
}
