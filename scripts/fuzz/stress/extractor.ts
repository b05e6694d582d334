import { computeReversePostorder } from '../../../src/main/core/analysis/order.ts';
import { getFunctionHeader } from '../../../src/main/formats/llvm/ir/details.ts';
import type { LlvmModule } from '../../../src/main/formats/llvm/module.ts';
import { toSymbol } from '../../../src/main/formats/llvm/ir/names.ts';
import type { Block } from '../../../src/main/core/ir/block.ts';
import type { Func } from '../../../src/main/core/ir/function.ts';
import { VOID } from '../../../src/main/core/ir/type.ts';
import { cloneFunction } from '../../../src/main/formats/llvm/transform/clone-function.ts';
import { extractRegion } from '../../../src/main/formats/llvm/transform/extract/extract-region.ts';
import { checkBlockExtractable } from '../../../src/main/formats/llvm/transform/extract/legality.ts';
import { partitionIntoRegions } from '../../../src/main/formats/llvm/transform/extract/partition.ts';
import { analyzeRegion, isExtractionFailure } from '../../../src/main/formats/llvm/transform/extract/region.ts';
import { removeUnreachableBlocks } from '../../../src/main/core/transform/prune-unreachable.ts';
import type { Random } from '../random.ts';
import type { StressTest, Trial } from './stress.ts';

/** Disjoint regions of one function. Each region lists its header first. */
type Round = Block[][];

/** A global constructor that reads the round index from the environment variable ROUND. */
const ROUND_READER = `
@stress.round = internal global i32 0
@stress.variable = private constant [6 x i8] c"ROUND\\00"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @stress.start, ptr null }]
declare ptr @getenv(ptr)
declare i64 @atol(ptr)
define internal void @stress.start() {
  %text = call ptr @getenv(ptr @stress.variable)
  %number = call i64 @atol(ptr %text)
  %round = trunc i64 %number to i32
  store i32 %round, ptr @stress.round
  ret void
}`;

/** Keeps functions small: the total size of a function's clones is quadratic in its block count. */
const CSMITH_ARGS = ['--max-funcs', '4', '--max-block-depth', '4', '--max-array-dim', '2'];

export const extractor: StressTest = {
  program: { csmithArgs: CSMITH_ARGS },
  createTrials: (loadModule, random) => [extractAllRegions(loadModule(), random)],
};

/**
 * For each block of `module`, extracts the largest legal region with that header and a random smaller one, in rounds
 * of disjoint regions. Each round uses a separate clone of the function, and the environment variable ROUND selects
 * the clone to execute, so that one build covers all rounds.
 */
function extractAllRegions(module: LlvmModule, random: Random): Trial {
  let [roundCount, regionCount] = [0, 0];
  for (const { name } of module.listFunctions()) {
    const func = module.load(name);
    removeUnreachableBlocks(func);
    module.computeCounts(func);
    const versions = planRounds(module, func, random).map((round, index) => {
      const { clone, copies } = cloneFunction(module, func, `${name}.round.${index}`);
      for (const originals of round) {
        const blocks = originals.flatMap((block) => copies.blocks.get(block) ?? []);
        module.save(extractRegion(module, blocks, { name: `${name}.part.${regionCount++}`, isCold: false }));
      }
      module.save(clone);
      return clone.name;
    });
    roundCount = Math.max(roundCount, versions.length);
    if (versions.length > 0) dispatchByRound(module, func, versions);
  }
  const ir = Buffer.concat([...module.write(), Buffer.from(ROUND_READER)]);
  return { ir, level: '-O0', roundCount, events: Array<string>(regionCount).fill('regions extracted') };
}

function dispatchByRound(module: LlvmModule, func: Func, versions: string[]): void {
  const { linkage, convention, returnAttributes, returnType } = getFunctionHeader(func);
  const symbol = toSymbol(func.name);
  const parameters = func.parameters.map(({ type, attributes }, i) => `${type.text} ${attributes} %p${i}`).join(', ');
  const returnSignature = `${convention} ${returnAttributes} ${returnType.text}`;
  const table = versions.map((name) => `ptr ${toSymbol(name)}`).join(', ');
  module.symbols.set(`${symbol}.rounds`, `${symbol}.rounds = private constant [${versions.length} x ptr] [${table}]`);
  const call = `call ${returnSignature} %version(${parameters})`;
  const text = `define ${linkage} ${returnSignature} ${symbol}(${parameters}) {
  %round = load i32, ptr @stress.round
  %index = urem i32 %round, ${versions.length}
  %slot = getelementptr ptr, ptr ${symbol}.rounds, i32 %index
  %version = load ptr, ptr %slot
  ${returnType === VOID ? `${call}\n  ret void` : `%result = ${call}\n  ret ${returnType.text} %result`}
}`;
  module.symbols.set(symbol, text);
}

function planRounds(module: LlvmModule, func: Func, random: Random): Round[] {
  const movable = computeReversePostorder(func).filter((block) => !checkBlockExtractable(module, block));
  const rounds: { regions: Round; usedBlocks: Set<Block> }[] = [];
  movable.forEach((header, headerIndex) => {
    const findRegion = (blocks: Block[]): Block[] =>
      partitionIntoRegions(blocks).find(([first]) => first === header) ?? [];
    const largestRegion = findRegion(movable.slice(headerIndex));
    const droppedBlock = random.pickItem(largestRegion.slice(1));
    const smallerRegion = droppedBlock
      ? findRegion(largestRegion.filter((b) => b === header || (b !== droppedBlock && random.nextBoolean(0.8))))
      : [];
    for (const blocks of [largestRegion, smallerRegion]) {
      if (blocks.length === 0 || isExtractionFailure(analyzeRegion(module, blocks))) continue;
      let round = rounds.find(({ usedBlocks }) => !blocks.some((block) => usedBlocks.has(block)));
      if (!round) rounds.push((round = { regions: [], usedBlocks: new Set() }));
      round.regions.push(blocks);
      for (const block of blocks) round.usedBlocks.add(block);
    }
  });
  return rounds.map(({ regions }) => regions);
}
