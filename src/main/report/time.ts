import { CATEGORY_TITLES, formatEventWeight, TIME_CATEGORIES, type TimeBreakdown } from '../../shared/time.ts';
import { getBaseName } from '../core/samples/profile.ts';
import { renderHottestAssembly, type AssemblyExcerpt } from './assembly.ts';
import { Markup, markup, renderNote, renderTable, type Content } from './markup.ts';

const MAX_LISTED_ROWS = 8;

export interface ReportTime {
  /** What was sampled. */
  description: string;
  breakdown: TimeBreakdown;
  /** An SVG document whose text is escaped. */
  flameGraph: string;
  assembly: AssemblyExcerpt[];
}

export function renderTimeSection(time: ReportTime | undefined): Content {
  if (!time) return null;
  const { event, total, categories, functions, callSites, limitations } = time.breakdown;
  const formatFraction = (weight: number): string => `${((100 * weight) / total).toFixed(1)}%`;
  const categoryRows = TIME_CATEGORIES.map((category) => [
    CATEGORY_TITLES[category],
    formatEventWeight(categories[category], event),
    formatFraction(categories[category]),
  ]);
  const functionRows = functions
    .slice(0, MAX_LISTED_ROWS)
    .map(({ displayName, library, self }) => [markup`<code>${displayName}</code>`, library, formatFraction(self)]);
  const siteRows = callSites
    .slice(0, MAX_LISTED_ROWS)
    .map(({ displayCaller, callee, file, line, weight }) => [
      markup`<code>${displayCaller}</code> ${line > 0 && `${getBaseName(file)}:${line}`}`,
      markup`<code>${callee}</code>`,
      formatFraction(weight),
    ]);
  return markup`<section id="time"><h2>Where the time goes <span class="badge measured">sampled</span></h2>${[
    renderNote([time.description, ...limitations].map((sentence) => `${sentence} `)),
    renderTable(['Category', '#Self', '#Fraction'], categoryRows),
    markup`<figure class="flame-graph">${new Markup(time.flameGraph)}</figure>`,
    renderTable(['Function', 'Binary', '#Self'], functionRows),
    siteRows.length > 0 && renderTable(['Call site in own code', 'Calls', '#Total'], siteRows),
    renderHottestAssembly(time.assembly),
  ]}</section>\n`;
}
