import { expect, it } from 'vitest';
import { findGeometryViolations } from '../../../../bench/lib/geometry.ts';
import { openModule } from '../../../../src/main/formats/registry.ts';
import { buildGraphView, FULLY_EXPANDED } from '../../../../src/main/core/view/graph-view.ts';
import { readInput } from '../../../../src/main/platform/files.ts';
import { listCorpusPrograms } from '../../../support/corpus.ts';

it.for(listCorpusPrograms())('lays out each function of $name, expanded and collapsed', async (program, { skip }) => {
  skip(!program.isBuilt, 'the corpus is not built');
  const module = openModule(await readInput(program.profiledPath));
  expect(module.listFunctions().length).toBeGreaterThan(0);
  for (const { name } of module.listFunctions()) {
    const func = module.load(name);
    module.computeCounts(func);
    const [expandedView, collapsedView] = [buildGraphView(func, FULLY_EXPANDED), buildGraphView(func)];
    expect(findGeometryViolations(expandedView).concat(findGeometryViolations(collapsedView)), name).toEqual([]);
    expect(collapsedView.nodes.length, name).toBeLessThanOrEqual(400);
  }
});
