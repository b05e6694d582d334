import path from 'node:path';
import { join } from 'shlex';
import { renderBuildCommand, renderBuildSections } from './build-page.ts';
import { formatCountChange, getSavedInstructions, sumAppliedEstimates } from '../../shared/cost-estimate.ts';
import type { ReportContent } from './content.ts';
import { renderDocument, renderListing } from './document.ts';
import { formatCount, markup, renderNote, type Content, type Markup } from './markup.ts';
import { getMeasurementHeadline, renderMeasurementSection } from './measurements.ts';
import { renderProfileMatchSection, renderHotFunctionsSection } from './profile.ts';
import { renderMissedSection } from './remarks.ts';
import { renderStepsSection } from './steps.ts';
import { renderTimeSection } from './time.ts';

interface Section {
  id: string;
  title: string;
  /** Whether the section's values are timings or estimates from the profile. */
  basis?: 'measured' | 'estimated';
  renderBody(report: ReportContent): Content;
}

const SECTIONS: Section[] = [
  { id: 'measurements', title: 'Measurements', basis: 'measured', renderBody: renderMeasurementSection },
  { id: 'fit', title: 'Profile match', renderBody: renderProfileMatchSection },
  { id: 'hot', title: 'Hot functions', basis: 'estimated', renderBody: renderHotFunctionsSection },
  { id: 'steps', title: 'Steps', basis: 'estimated', renderBody: renderStepsSection },
  { id: 'declined', title: 'Missed optimizations', basis: 'estimated', renderBody: renderMissedSection },
  { id: 'reproduce', title: 'Reproduce', renderBody: renderReproduceSection },
];

/** In a project's report the build's comparison comes first, and these sections follow it. */
const PROJECT_SECTIONS = ['steps', 'hot', 'declined', 'reproduce'].flatMap((id) =>
  SECTIONS.filter((section) => section.id === id),
);

export function renderReportPage(report: ReportContent): string {
  const { projectBuild } = report;
  const includedSections = projectBuild ? PROJECT_SECTIONS : SECTIONS;
  const links = includedSections.map(({ id, title }) => markup`<a href="#${id}">${title}</a>`);
  const sections = includedSections.map(
    ({ id, title, basis, renderBody }) =>
      markup`<section id="${id}"><h2>${title}${(basis !== 'measured' || report.measurements.length > 0) && renderBadge(basis)}</h2>${renderBody(report)}</section>\n`,
  );
  if (report.time) {
    links.unshift(markup`<a href="#time">Time</a>`);
    sections.unshift(markup`${renderTimeSection(report.time)}`);
  }
  const title = [projectBuild && path.basename(projectBuild.result.directory), report.moduleName]
    .filter(Boolean)
    .join(': ');
  const body = projectBuild
    ? [
        renderBuildSections(projectBuild.result),
        sections,
        renderBuildCommand(projectBuild.result, ['--workspace', projectBuild.workspaceName]),
      ]
    : sections;
  return renderDocument(
    `${title}: optimization report`,
    markup`<header>${renderNote(`Optimization report · ${report.generator}`)}<h1>${title}</h1>${!projectBuild && renderSummaryCards(report)}<nav>${links}</nav></header>
<main>${body}</main>`,
  );
}

function renderBadge(basis: Section['basis']): Content {
  return basis && markup` <span class="badge ${basis}">${basis}</span>`;
}

function renderSummaryCards(report: ReportContent): Markup {
  const { steps } = report;
  const renderCard = (title: Content, value: string, detail: string): Markup =>
    markup`<div><dt>${title}</dt><dd><strong>${value}</strong>${renderNote(detail)}</dd></div>`;
  const remarks = steps.flatMap((step) => step.remarks);
  const appliedCount = remarks.filter(({ kind }) => kind === 'applied').length;
  const branchCountDelta = steps.reduce(
    (sum, { totals }) => sum + (totals.after.dynamicBranchCount ?? NaN) - (totals.before.dynamicBranchCount ?? NaN),
    0,
  );
  const estimate = sumAppliedEstimates(remarks);
  const headline = getMeasurementHeadline(report);
  return markup`<dl>${[
    renderCard(
      [headline.title, headline.value !== null && renderBadge('measured')],
      headline.value ?? 'Not measured',
      headline.detail,
    ),
    estimate &&
      renderCard(
        ['Executed instructions', renderBadge('estimated')],
        formatCountChange(-getSavedInstructions(estimate)),
        `on the profiled run, for ${formatCountChange(estimate.codeGrowth)} instructions of code`,
      ),
    Number.isNaN(branchCountDelta)
      ? renderCard('Expected branches', 'Unknown', 'the changed code has no counts')
      : renderCard(
          ['Expected branches', renderBadge('estimated')],
          branchCountDelta === 0
            ? 'No change'
            : `${formatCount(Math.abs(branchCountDelta))} ${branchCountDelta < 0 ? 'fewer' : 'more'}`,
          steps.some(({ unprofiledFunctionCount }) => unprofiledFunctionCount > 0)
            ? 'in the functions that have counts'
            : 'on the profiled run',
        ),
    renderCard('Candidates applied', formatCount(appliedCount), `${formatCount(remarks.length - appliedCount)} missed`),
  ]}</dl>`;
}

function renderReproduceSection({ command, inputNote, recipe }: ReportContent): Content {
  return [
    markup`<p>With the same input and version, this command produces identical output. It is quoted for a POSIX shell.</p>`,
    renderListing(join(command)),
    !!inputNote && markup`<p>${inputNote}</p>`,
    recipe && [markup`<p>The recipe, <code>${recipe.fileName}</code>:</p>`, renderListing(recipe.text)],
  ];
}
