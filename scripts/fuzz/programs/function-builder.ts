import type { Random } from '../random.ts';
import { DebugScope } from './debug-scope.ts';
import { PROBE_PREFIX, type Callee, type ModuleBuilder, type Site } from './module-builder.ts';

/** The number of assignable variables. Loop counters follow them in `State.variables`. */
const VARIABLE_COUNT = 2;

interface AvailableValue {
  type: 'i32' | 'i1';
  name: string;
}

/** The values usable at a program point. None of them is poison. */
interface State {
  variables: string[];
  /** Values and conditions that dominate the point, in definition order. */
  availableValues: AvailableValue[];
}

export interface Block {
  label: string;
  /** The number of variables in scope. */
  variableCount: number;
  incomingEdges: (State & { from: string })[];
  phis: { name: string; variable: number }[];
  lines: string[];
}

/** Builds one function in SSA form: inserts phis and tracks the values that dominate the insertion point. */
export class FunctionBuilder {
  readonly moduleBuilder: ModuleBuilder;
  readonly random: Random;
  readonly signature: Callee;
  readonly debug: DebugScope | null;
  readonly allocas: string[] = [];
  /** Each pointer addresses four initialized `i32` words. */
  readonly pointers = ['@memory'];
  /** The exit blocks of the enclosing statements, which are valid jump targets. */
  readonly exits: Block[] = [];
  state: State = { variables: ['%x', '%y'], availableValues: [] };
  landingPad: Block | null = null;
  /** An upper bound on the executions of the insertion point per call. */
  maxExecutionCount = 1;
  /** The number of statements that may still be added. */
  statementBudget: number;
  readonly #blocks: Block[] = [];
  #nameCount = 0;

  constructor(moduleBuilder: ModuleBuilder, signature: Callee, statementBudget: number) {
    this.moduleBuilder = moduleBuilder;
    this.random = moduleBuilder.random;
    this.signature = signature;
    this.statementBudget = statementBudget;
    this.debug = moduleBuilder.debugForm === 'none' ? null : new DebugScope(moduleBuilder, signature.name);
    this.#blocks.push(this.createBlock());
  }

  createName(): string {
    return `%v${this.#nameCount++}`;
  }

  createBlock(): Block {
    return {
      label: this.createName(),
      variableCount: this.state.variables.length,
      incomingEdges: [],
      phis: [],
      lines: [],
    };
  }

  appendLine(text: string): void {
    this.#currentBlock.lines.push(text);
  }

  emitInstruction(instruction: string): void {
    this.appendLine(`  ${instruction}${this.debug?.formatAttachment() ?? ''}`);
  }

  emitValue(instruction: string): string {
    const name = this.createName();
    this.emitInstruction(`${name} = ${instruction}`);
    return name;
  }

  /** Makes the value `name` available to code dominated by the insertion point. */
  addAvailableValue(type: 'i32' | 'i1', name: string): string {
    this.state.availableValues.push({ type, name });
    return name;
  }

  getAvailableValues(type: 'i32' | 'i1'): string[] {
    return this.state.availableValues.filter((value) => value.type === type).map(({ name }) => name);
  }

  assignVariable(value: string): void {
    this.state.variables[this.random.nextInt(0, VARIABLE_COUNT - 1)] = this.addAvailableValue('i32', value);
    if (this.debug) this.appendLine(this.debug.formatDebugRecord('value', `i32 ${value}`));
  }

  /** Adds a profile site that counts `value` at the insertion point. Returns its `!prof` placeholder. */
  addSite(site: Site, value: string): string {
    const id = this.moduleBuilder.sites.push(site) - 1;
    this.emitProbe(id, value);
    return `, <site ${id}>`;
  }

  emitProbe(site: number, value: string): void {
    this.appendLine(`${PROBE_PREFIX}  call void @count(i32 ${site}, i32 ${value})`);
  }

  /** Adds a profile site for a branch or select on `condition`. Returns its `!prof` placeholder. */
  addConditionalSite(condition: string, kind: 'branch' | 'likely' = 'branch'): string {
    const number = `%probe${this.#nameCount++}`;
    this.appendLine(`${PROBE_PREFIX}  ${number} = zext i1 ${condition} to i32`);
    return this.addSite({ kind }, number);
  }

  /** Records an edge from the current block to `to`. Returns the label operand. */
  addEdge(to: Block): string {
    const { variables, availableValues } = this.state;
    to.incomingEdges.push({
      from: this.#currentBlock.label,
      variables: variables.slice(0, to.variableCount),
      availableValues: [...availableValues],
    });
    return `label ${to.label}`;
  }

  emitJump(to: Block): void {
    this.emitInstruction(`br ${this.addEdge(to)}`);
  }

  emitBranch(condition: string, trueBlock: Block, falseBlock: Block, kind?: 'likely'): void {
    this.emitInstruction(
      `br i1 ${condition}, ${this.addEdge(trueBlock)}, ${this.addEdge(falseBlock)}${this.addConditionalSite(condition, kind)}`,
    );
  }

  /**
   * Moves the insertion point to `block`. All its incoming edges must exist, unless it is a loop header and
   * `loopEntryValues` lists the values available on every edge.
   */
  enterBlock(block: Block, loopEntryValues?: AvailableValue[]): void {
    const { incomingEdges } = block;
    const variables = Array.from({ length: block.variableCount }, (_, variable) => {
      const inputs = new Set(incomingEdges.map((incomingEdge) => incomingEdge.variables[variable]));
      if (!loopEntryValues && inputs.size === 1) return [...inputs][0];
      const name = this.createName();
      block.phis.push({ name, variable });
      return name;
    });
    const availableValues =
      loopEntryValues ??
      incomingEdges[0].availableValues.filter((value) =>
        incomingEdges.every((otherEdge) => otherEdge.availableValues.includes(value)),
      );
    this.state = { variables, availableValues: [...availableValues] };
    this.#blocks.push(block);
  }

  printBlocks(): string {
    const printBlock = ({ label, phis, incomingEdges, lines }: Block, index: number): string => {
      const formatPhiInputs = (variable: number): string[] =>
        incomingEdges.map(({ from, variables }) => `[ ${variables[variable]}, ${from} ]`);
      const phiLines = phis.map(({ name, variable }) => `  ${name} = phi i32 ${formatPhiInputs(variable).join(', ')}`);
      return [`${label.slice(1)}:`, ...(index === 0 ? this.allocas : phiLines), ...lines].join('\n');
    };
    return this.#blocks.map(printBlock).join('\n\n');
  }

  get #currentBlock(): Block {
    return this.#blocks[this.#blocks.length - 1];
  }
}
