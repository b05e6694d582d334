import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../../scripts/lib/paths.js';
import type { GraphView } from '../../src/shared/graph.ts';
import { launchBrowser } from '../../scripts/lib/browser.ts';

const SCRIPTS = ['cytoscape/dist/cytoscape.min.js', 'cytoscape-dagre/dist/cytoscape-dagre.min.js'];

const PAGE = `<!doctype html><div id="graph" style="width: 850px; height: 560px"></div>
${SCRIPTS.map((script) => `<script src="${pathToFileURL(join(ROOT, 'node_modules', script))}"></script>`).join('\n')}
<script>
  async function drawGraph(elements) {
    const start = performance.now();
    const cy = cytoscape({
      container: document.getElementById('graph'),
      elements,
      layout: { name: 'dagre' },
      style: [
        { selector: 'node', style: { shape: 'rectangle', label: 'data(id)', width: 'data(width)', height: 'data(height)' } },
        { selector: 'edge', style: { 'curve-style': 'straight', 'target-arrow-shape': 'triangle' } },
      ],
    });
    await cy.promiseOn('render');
    return (performance.now() - start) / 1000;
  }
</script>`;

/** Returns the seconds to first paint in a blank Electron window, given the same precomputed nodes and edges. */
export async function timeCytoscapeDagre({ nodes, edges }: GraphView, tempDirectory: string): Promise<number> {
  const file = join(tempDirectory, 'dagre.html');
  writeFileSync(file, PAGE);
  const elements = {
    nodes: nodes.map(({ id, width, height }) => ({ data: { id, width, height } })),
    edges: edges.map(({ from, to }) => ({ data: { source: from, target: to } })),
  };
  const browser = await launchBrowser(tempDirectory);
  try {
    const page = await browser.firstWindow();
    await page.goto(pathToFileURL(file).href);
    return await page.evaluate<number>(`drawGraph(${JSON.stringify(elements)})`);
  } finally {
    await browser.close();
  }
}
