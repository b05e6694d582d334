import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli } from '../../support/cli.ts';
import { expectViewable, ORDERS, type DumpJson } from '../../support/ion.ts';
import { createTestDirectory } from '../../support/temporary.ts';

function getOutputPassNames(...options: string[]) {
  const dump: DumpJson = JSON.parse(runCli('optimize', ORDERS, ...options).stdout);
  expectViewable(dump);
  return dump.functions[0].passes.map(({ name }) => name);
}

it('optimizes a dump from the selected snapshot', () => {
  expect(getOutputPassNames()).toEqual(['BuildSSA', 'prune', 'simplify']);
  expect(getOutputPassNames('--snapshot', 'GVN', '--passes', 'none')).toEqual(['GVN']);
});

it('accepts sample counts as a profile, sums them and reports the unit as samples', () => {
  const samples = join(createTestDirectory(), 'samples.json');
  writeFileSync(samples, '{"function": "orders.js:2", "selfLineHits": [[1, 40]]}');
  const { stdout } = runCli('functions', ORDERS, '--profile', samples, '--profile', samples);
  expect(stdout).toMatch(/percent +samples .*\n *100\.0% +80 +\? +5 +orders\.js:2\n/);

  writeFileSync(samples, '{"selfLineHits": [[1, 40]]}');
  const graphResult = runCli('graph', ORDERS, '--profile', samples, '--function', 'orders.js:2', '--format', 'json');
  expect(JSON.parse(graphResult.stdout).nodes[0]).toMatchObject({ id: '0', count: 40, estimated: true });
});
