import { buildDominatorTree } from '../../../../core/analysis/dominators.ts';
import { getFunctionHeader } from '../../ir/details.ts';
import type { LlvmModule } from '../../module.ts';
import type { Block } from '../../../../core/ir/block.ts';
import type { Func } from '../../../../core/ir/function.ts';
import { salvageDebugValues } from '../salvage.ts';
import { foldImpliedConditions } from './conditions.ts';
import { Editor, type SimplifyStats } from './editor.ts';
import { removeTrivialLandingPad } from './invokes.ts';
import { convertBranchToSelects } from './selects.ts';
import { threadJumps } from './jump-threading.ts';
import { bypassIfEmpty, hasJumpTerminator, mergeLinearBlocks, unsplitEdges } from './simplify-cfg.ts';
import { simplifyInstruction } from './visit.ts';

export interface SimplifyOptions {
  /**
   * Seeds the worklist with only these blocks, and disables branch-to-select conversion. Each call still traverses
   * the whole CFG, so batch the blocks of many edits into one call.
   */
  blocks?: Iterable<Block>;
  /** If false, the debug values of erased instructions are marked as optimized out. */
  salvage?: boolean;
}

/** Each round traverses the CFG. Typical functions converge in two or three rounds. */
const MAX_ROUNDS = 12;

/**
 * Simplifies `func`, which must be well formed, and returns statistics, or null if nothing changed. Any block or
 * instruction may be removed (its `func` or `block` becomes null). Invalidates counts, but preserves branch weights.
 */
export function simplifyFunction(module: LlvmModule, func: Func, options: SimplifyOptions = {}): SimplifyStats | null {
  if (findDisablingAttribute(module, func)) return null;
  const editor = new Editor(
    module,
    func,
    options.salvage === false ? null : (erased) => salvageDebugValues(module, erased),
  );
  const scope = options.blocks ? new Set([...options.blocks].filter((block) => block.func === func)) : null;
  const blocks = scope ? [...scope] : func.blocks;
  // Every CFG simplification involves a block that ends in an unconditional branch.
  editor.dirtyBlocks = new Set(scope ?? blocks.filter(hasJumpTerminator));
  for (const block of blocks.toReversed()) {
    for (let instruction = block.last; instruction; instruction = instruction.previous)
      editor.worklist.add(instruction);
  }
  editor.removeUnreachable();
  runToFixpoint(editor, scope);
  for (let round = 0, previousEditCount = -1; round < MAX_ROUNDS && previousEditCount !== editor.editCount; round++) {
    previousEditCount = editor.editCount;
    foldImpliedConditions(editor, buildDominatorTree(func), scope);
    threadJumps(editor, scope ?? func.blocks);
    runToFixpoint(editor, scope);
  }
  return editor.editCount > 0 ? editor.stats : null;
}

const DISABLING_ATTRIBUTES = ['optnone', 'naked', 'presplitcoroutine'] as const;

/** Returns the attribute of `func` that forbids optimization, or that requires its CFG for a later lowering. */
export function findDisablingAttribute(
  module: LlvmModule,
  func: Func,
): (typeof DISABLING_ATTRIBUTES)[number] | undefined {
  const attributes = module.attributes.expandGroups(getFunctionHeader(func).attributes);
  return DISABLING_ATTRIBUTES.find((name) => attributes.has(name));
}

/** Applies the local rules until a fixed point, and adds the affected blocks to `scope`. */
function runToFixpoint(editor: Editor, scope: Set<Block> | null): void {
  const { worklist } = editor;
  do {
    for (let instruction = worklist.next(); instruction; instruction = worklist.next())
      simplifyInstruction(editor, instruction);
    const { dirtyBlocks } = editor;
    editor.dirtyBlocks = new Set();
    for (const block of dirtyBlocks) if (block.func) mergeLinearBlocks(editor, block);
    const joins = new Set([...dirtyBlocks].filter(hasJumpTerminator).map((block) => block.successors[0].to));
    for (const join of joins) if (join.func) unsplitEdges(editor, join);
    // In reverse order, each edge into nested joins is redirected only once, directly to the outermost join.
    for (const block of [...dirtyBlocks].reverse()) {
      if (block.func) removeTrivialLandingPad(editor, block);
      if (block.func) bypassIfEmpty(editor, block);
      if (!block.func) continue;
      if (scope) scope.add(block);
      else convertBranchToSelects(editor, block);
    }
  } while (editor.dirtyBlocks.size > 0 || editor.removeUnreachable());
}
