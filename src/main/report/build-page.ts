import path from 'node:path';
import { join } from 'shlex';
import { BUILD_OPTIONS, PERMISSIONS } from '../../shared/build-options.ts';
import {
  COMPARISON_HEADINGS,
  describeArtifact,
  describeCheck,
  describeMethod,
  describeRequirements,
  formatComparisonRow,
  summarizeBuild,
} from '../../shared/build-summary.ts';
import type { BuildComparison, BuildResult } from '../../shared/project.ts';
import { renderContributions, renderTrials } from './search.ts';
import { renderDocument, renderListing } from './document.ts';
import { markup, renderNote, renderTable, type Content } from './markup.ts';
import { renderTimeSection, type ReportTime } from './time.ts';

/** The report of `hotbench build`. */
export function renderBuildReport(result: BuildResult, time?: ReportTime): string {
  const name = path.basename(result.directory);
  const header = markup`${renderNote('Optimization report')}<h1>${name}</h1>`;
  return renderDocument(
    `${name}: optimization report`,
    markup`<header>${header}</header><main>${renderBuildSections(result)}${renderTimeSection(time)}${renderBuildCommand(result)}</main>`,
  );
}

export function renderBuildSections(result: BuildResult): Content {
  const { artifacts, comparison, notes, warnings, compiler } = result;
  const artifactRows = artifacts.map((artifact) => [markup`<code>${artifact.name}</code>`, describeArtifact(artifact)]);
  return [
    markup`<section id="result"><h2>Result</h2>${[
      summarizeBuild(result).map((sentence) => markup`<p><strong>${sentence}</strong></p>`),
      markup`<p>${[describeCheck(result), ...describeRequirements(result)].join(' ')}</p>`,
      comparison && renderComparison(comparison),
    ]}</section>\n`,
    comparison && renderContributions(comparison),
    renderTrials(result.trials),
    markup`<section id="binaries"><h2>Binaries</h2>${[
      renderTable(['File', 'Outcome'], artifactRows),
      [`The compiler is ${compiler}.`, ...notes, ...warnings].map(renderNote),
    ]}</section>\n`,
  ];
}

export function renderBuildCommand(
  { commands, options: buildOptions }: BuildResult,
  extraArguments: string[] = [],
): Content {
  const options = Object.entries(commands).flatMap(([name, values = []]) =>
    [values].flat().flatMap((value) => [`--${name}`, value]),
  );
  const permissions = PERMISSIONS.filter((name) =>
    buildOptions.some((option) => BUILD_OPTIONS[option].category === name),
  );
  if (permissions.length > 0) options.push('--allow', permissions.join());
  const listing = renderListing(join(['hotbench', 'build', ...options, ...extraArguments]));
  return markup`<section id="build-command"><h2>Build command</h2>${listing}</section>\n`;
}

function renderComparison(comparison: BuildComparison): Content {
  const { variants, command } = comparison;
  return [
    renderTable(
      COMPARISON_HEADINGS.map((heading, column) => (column === 0 ? heading : `#${heading}`)),
      variants.map(formatComparisonRow),
    ),
    renderNote(describeMethod(comparison)),
    renderNote(markup`Workload: <code>${command}</code>`),
  ];
}
