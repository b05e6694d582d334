import { basename } from 'node:path';
import type { Command } from 'commander';
import { selectBaselineSamples } from '../core/samples/select.ts';
import { writeOutput } from '../platform/files.ts';
import { addTimeProfileCommand, loadSamples, loadSelection, type SampleOptions } from './sample-input.ts';

interface FlameGraphFlags extends SampleOptions {
  diff?: string;
  inverted?: boolean;
  output?: string;
}

export function addFlameGraphCommand(program: Command): void {
  addTimeProfileCommand(program, 'flamegraph', 'draw a time profile as a flame graph in SVG')
    .option('--inverted', 'start each stack at its innermost frame')
    .option('--diff <baseline>', 'colour each frame by the change of its share since this profile')
    .action(async (paths: string[], options: FlameGraphFlags) => {
      const { drawFlameGraph } = await import('../services/samples/flame-graph.ts');
      const { diff, inverted: isInverted } = options;
      const selection = await loadSelection(paths, options);
      const baselineProfile = diff === undefined ? undefined : (await loadSamples([diff], options)).profile;
      const svg = drawFlameGraph(selection, {
        title: paths.map((path) => basename(path)).join(', ') + (diff ? ` compared with ${basename(diff)}` : ''),
        ownPaths: selection.ownPaths,
        baseline: baselineProfile && selectBaselineSamples(baselineProfile, selection, options),
        isInverted,
      });
      writeOutput(options.output, svg);
    });
}
