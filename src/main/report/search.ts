import { CATEGORY_TITLES } from '../../shared/build-options.ts';
import type { BuildComparison } from '../../shared/project.ts';
import {
  CONTRIBUTION_HEADINGS,
  describeOffer,
  describeTrial,
  layOutWaterfall,
  summarizeContributions,
  TRIAL_NOTE,
} from '../../shared/search-summary.ts';
import type { Trial } from '../../shared/search.ts';
import { markup, renderNote, renderTable, type Content } from './markup.ts';

export function renderContributions({ contributions, offers }: BuildComparison): Content {
  if (contributions.length === 0) return false;
  const headings = CONTRIBUTION_HEADINGS.map((heading, column) => (column > 1 ? `#${heading}` : heading));
  const rows = layOutWaterfall(contributions).map(({ cells, remainder, change, tone }) => [
    ...cells,
    markup`<div class="waterfall"><span style="width: ${remainder}"></span><span class="${tone}" style="width: ${change}"></span></div>`,
  ]);
  return markup`<section id="contributions"><h2>What each choice contributed</h2>${[
    markup`<p>${summarizeContributions(contributions)}</p>`,
    renderTable([...headings, 'Time left'], rows),
    offers.map((offer) => markup`<p>${describeOffer(offer)}</p>`),
  ]}</section>\n`;
}

export function renderTrials(trials: readonly Trial[]): Content {
  if (trials.length === 0) return false;
  const rows = trials.map((trial) => [trial.title, CATEGORY_TITLES[trial.category], describeTrial(trial)]);
  return markup`<section id="trials"><h2>Trials</h2>${renderTable(['Trial', 'Kind', 'Outcome'], rows)}${renderNote(TRIAL_NOTE)}</section>\n`;
}
