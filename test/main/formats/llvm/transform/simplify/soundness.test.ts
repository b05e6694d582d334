import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { simplifyFunction } from '../../../../../../src/main/formats/llvm/transform/simplify/index.ts';
import { openIr } from '../../../../../support/modules.ts';
import { evaluateFunction } from './evaluate.ts';

const BINARY = [
  ...['add', 'sub', 'mul', 'shl'].flatMap((op) => [op, `${op} nuw`, `${op} nsw`]),
  ...['udiv', 'sdiv', 'lshr', 'ashr'].flatMap((op) => [op, `${op} exact`]),
  ...['urem', 'srem', 'and', 'or', 'or disjoint', 'xor'],
];
const PREDICATES = ['eq', 'ne', 'ult', 'ule', 'ugt', 'uge', 'slt', 'sle', 'sgt', 'sge'];
const makeRange = (length: number) => Array.from({ length }, (_, i) => i);

/** Simplifies `body`, asserts that it refines the original on all inputs, and returns its instruction count. */
function checkRefinement(body: string) {
  const ir = `define i4 @f(i4 %x, i3 %y) {\n${body}\n}`;
  const module = openIr(ir);
  const [before, after] = [module.load('f'), module.load('f')];
  simplifyFunction(module, after);
  module.save(after);
  for (const input of makeRange(body.includes('%y') ? 128 : body.includes('%x') ? 16 : 1)) {
    const inputs = [input & 15, input >> 4];
    const expected = evaluateFunction(before, inputs);
    if (expected === null) continue;
    const actual = evaluateFunction(after, inputs, 5);
    if (actual === null || (!Number.isNaN(expected) && actual !== expected)) {
      expect.fail(`inputs ${inputs}: expected ${expected}, got ${actual}:\n${ir}\n${module.printFunction(after)}`);
    }
  }
  return after.blocks.flatMap((block) => block.getInstructions()).length;
}

test.each(BINARY)('%s folds correctly for all operands', (op) => {
  const operands = [...makeRange(16), '%x', 'poison'];
  for (const a of operands) {
    for (const b of operands) {
      const instructionCount = checkRefinement(`%r = ${op} i4 ${a}, ${b}\nret i4 %r`);
      if (a !== '%x' && b !== '%x') expect(instructionCount).toBe(1);
    }
  }
});

test('a comparison with a constant is folded only if a dominating one implies it', () => {
  const comparisons = PREDICATES.flatMap((predicate) =>
    [0, 1, 7, 8, 15].map((limit) => `icmp ${predicate} i4 %x, ${limit}`),
  );
  for (const outer of comparisons) {
    for (const inner of comparisons) {
      checkRefinement(`%a = ${outer}\nbr i1 %a, label %t, label %e
        t:\n%b = ${inner}\n%c = zext i1 %b to i4\nret i4 %c
        e:\n%d = ${inner}\n%f = sext i1 %d to i4\nret i4 %f`);
    }
  }
});

type Scope = Record<number, string[]>;

/** Generates nested branches and switches over few values, so that conditions are often correlated. */
function generateProgram(choices: number[]) {
  const lines = ['b0:'];
  let choiceIndex = 0;
  let nameCount = 0;
  let block = 'b0';
  const pickOption = <T>(options: T[]) => options[choices[choiceIndex++ % choices.length] % options.length];
  const generateConstant = (bitWidth: number) =>
    bitWidth === 1 ? pickOption(['true', 'false']) : String(pickOption(makeRange(2 ** bitWidth)));
  const defineValue = (scope: Scope, bitWidth: number, text: string) => {
    lines.push(`%v${++nameCount} = ${text}`);
    scope[bitWidth] = [...scope[bitWidth], `%v${nameCount}`];
    return `%v${nameCount}`;
  };
  const generateValue = (scope: Scope, bitWidth: number): string => {
    const pickExistingValue = (width = bitWidth) =>
      pickOption(scope[width].length > 0 ? scope[width] : [generateConstant(width)]);
    const generateOperand = (width = bitWidth) =>
      pickOption([generateConstant, generateConstant, pickExistingValue])(width);
    const otherWidth = pickOption([1, 3, 4].filter((width) => width !== bitWidth));
    const cast = pickOption(
      otherWidth > bitWidth ? ['trunc', 'trunc nuw', 'trunc nsw'] : ['zext', 'zext nneg', 'sext'],
    );
    const generateCompare = () =>
      `icmp ${pickOption(['', '', '', 'samesign '])}${pickOption(PREDICATES)} i${otherWidth} ${generateValue(scope, otherWidth)}, ${generateOperand(otherWidth)}`;
    const generators = [
      () =>
        `${pickOption(bitWidth === 1 ? ['and', 'or', 'xor'] : BINARY)} i${bitWidth} ${pickExistingValue()}, ${generateOperand()}`,
      () => `${pickOption(['and', 'add', 'xor'])} i${bitWidth} ${pickExistingValue()}, ${generateOperand()}`,
      () => `${cast} i${otherWidth} ${pickExistingValue(otherWidth)} to i${bitWidth}`,
      () =>
        pickOption([
          `freeze i${bitWidth} ${pickExistingValue()}`,
          `select i1 ${pickExistingValue(1)}, i${bitWidth} ${generateOperand()}, i${bitWidth} ${generateOperand()}`,
        ]),
      ...(bitWidth === 1
        ? [generateCompare, generateCompare, generateCompare, generateCompare, generateCompare, generateCompare]
        : [null, null, null]),
    ];
    const generate = pickOption(generators);
    return generate ? defineValue(scope, bitWidth, generate()) : pickExistingValue();
  };
  const generateRegion = (scope: Scope, depth: number): string => {
    if (depth === 0)
      return pickOption([
        generateConstant(4),
        defineValue(scope, 4, `zext i1 ${generateValue(scope, 1)} to i4`),
        generateValue(scope, 4),
      ]);
    const [first, second, join] = makeRange(3).map(() => `b${++nameCount}`);
    const firstCase = pickOption(makeRange(8));
    lines.push(
      pickOption([true, true, true, false])
        ? `br i1 ${generateValue(scope, 1)}, label %${first}, label %${second}`
        : `switch i4 ${generateValue(scope, 4)}, label %${first} [i4 ${firstCase}, label %${second} i4 ${firstCase + 3}, label %${pickOption([first, second])}]`,
    );
    const inputs = [first, second].map((arm) => {
      lines.push(`${(block = arm)}:`);
      const result = generateRegion({ ...scope }, pickOption([0, depth - 1, depth - 1]));
      lines.push(`br label %${join}`);
      return `[${result}, %${block}]`;
    });
    lines.push(`${(block = join)}:`);
    const phi = defineValue(scope, 4, `phi i4 ${inputs.join(', ')}`);
    return pickOption([true, false, false]) ? generateRegion({ ...scope, 4: [phi] }, depth - 1) : phi;
  };
  lines.push(`ret i4 ${generateRegion({ 1: [], 3: ['%y'], 4: ['%x'] }, 3)}`);
  return lines.join('\n');
}

test('preserves the results of random programs on all inputs', { timeout: 600_000 }, async () => {
  const choices = fc.noBias(fc.array(fc.nat(), { minLength: 499, maxLength: 499 }));
  await fc.assert(
    fc.property(choices, (sample) => void checkRefinement(generateProgram(sample))),
    { seed: 1, numRuns: 1500, endOnFailure: true },
  );
});
