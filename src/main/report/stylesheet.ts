const THEME = `
:root { color-scheme: light; --page: #fff; --raised: #f6f7f9; --rule: #dfe2e8; --text: #1b2029; --muted: #58616f;
  --link: #1a62c9; --measured: #156b45; --estimated: #855b00; --added: #e3f1fc; --removed: #fdeae3; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --page: #15181d; --raised: #1b1f26; --rule: #2b313b; --text: #dfe3ea; --muted: #a0a9b8;
    --link: #7db2ff; --measured: #62cf9b; --estimated: #e6b84f; --added: #14304a; --removed: #42231b; }
  .graph { padding: 8px; border-radius: 6px; background: #dde1e7; }
}`;

const TEXT = `
* { box-sizing: border-box; }
body { max-width: 1120px; margin: 0 auto; padding: 36px 28px 72px; background: var(--page); color: var(--text);
  font: 14px/1.5 system-ui, -apple-system, 'Segoe UI', sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 28px; line-height: 1.25; }
h2 { margin: 40px 0 10px; font-size: 19px; }
h3 { margin: 28px 0 4px; font-size: 15px; }
p { margin: 6px 0; }
code, pre { font: 12px/1.5 ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace; }
h3 code { font: inherit; }
pre { margin: 10px 0; padding: 10px 12px; border-radius: 6px; background: var(--raised); white-space: pre-wrap; }
.note, th, dt, figcaption { color: var(--muted); font-size: 12.5px; }
.quote { display: block; margin-top: 3px; padding-left: 8px; border-left: 2px solid var(--rule); }
.badge { margin-left: 4px; padding: 1px 8px; border: 1px solid; border-radius: 10px; font-size: 11px; font-weight: 500;
  vertical-align: middle; }
.measured { color: var(--measured); }
.estimated { color: var(--estimated); border-style: dashed; }
nav { display: flex; flex-wrap: wrap; gap: 4px 22px; padding-bottom: 14px; border-bottom: 1px solid var(--rule); }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(190px, 1fr)); gap: 12px; margin: 20px 0; }
dl > div { padding: 12px 16px; border-radius: 6px; background: var(--raised); }
dd, dd .note, td .note { margin: 0; }
dd strong { font-size: 21px; font-weight: 600; }`;

const TABLES = `
table { width: 100%; margin: 8px 0; border-collapse: collapse; }
th, td { padding: 5px 0 5px 24px; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: baseline; }
th { font-weight: 500; }
th:first-child, td:first-child { padding-left: 0; }
.number { width: 11%; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
#result td:first-child { overflow-wrap: normal; }
#result .number { width: auto; }
#result :is(th, td:nth-child(4)) { white-space: normal; }
.missed td:first-child { width: 26%; }
.bar { display: inline-block; width: 110px; height: 7px; border-radius: 2px; background: var(--rule); overflow: hidden; }
.bar span { display: block; height: 100%; background: #e2622f; }
.waterfall { display: flex; min-width: 220px; height: 10px; }
.waterfall span { background: var(--rule); }
.waterfall .gain { background: var(--measured); }
.waterfall .loss { background: #e2622f; }
.waterfall .noise { background: var(--muted); }
.assembly td { padding-block: 0; border: 0; font: 12px/1.6 ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace; white-space: pre-wrap; }
.assembly td:last-child { width: 40%; color: var(--muted); }
.assembly tbody { border-bottom: 1px solid var(--rule); }
.assembly .hot { background: var(--removed); }
.percentage { display: inline-block; width: 4.2em; }`;

const CHANGES = `
details { margin: 12px 0; padding: 0 14px; border: 1px solid var(--rule); border-radius: 6px; }
details[open] { padding-bottom: 6px; }
summary { padding: 8px 0; cursor: pointer; }
summary code { margin-right: 10px; font-weight: 600; }
.graphs { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 14px; margin: 12px 0; }
.graphs.wide { grid-template-columns: minmax(0, 1fr); }
figure { margin: 0; }
.flame-graph svg { display: block; width: 100%; height: auto; margin: 12px 0; border-radius: 6px; }
.graph { overflow-x: auto; }
.graph svg { display: block; min-width: var(--min-width); max-width: 100%; height: auto; margin: auto; }
.graph svg > rect { fill: none; }
.legend, .legend span { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; font-size: 12.5px; }
.legend { column-gap: 20px; color: var(--muted); }
.legend i { width: 18px; height: 12px; border: 2px solid; border-radius: 3px; }
.legend .hotness { width: 90px; border: 0; }
.legend .folded { border: 1px dashed #566173; border-radius: 6px; }
.diff { padding: 6px 0; }
.diff span { display: block; padding: 0 12px 0 calc(12px + 6ch); text-indent: -6ch; }
.diff .added { background: var(--added); }
.diff .removed { background: var(--removed); }`;

const PRINT = `
@page { margin: 16mm; }
@media print {
  body { max-width: none; padding: 0; zoom: 0.8; print-color-adjust: exact; }
  nav { display: none; }
  h2, h3, h2 + p, h3 + p, summary { break-after: avoid; }
  tr, summary, .graphs:not(.wide), figure, dl { break-inside: avoid; }
  details { padding: 0; border: 0; }
  details::details-content { content-visibility: visible; }
  summary { display: block; margin-top: 14px; }
  .graph { overflow: visible; }
  .graph svg { min-width: 0; max-height: 250mm; }
  .bar { width: 60px; }
  .diff { margin: 0; padding: 0; }
}`;

export const STYLESHEET = THEME + TEXT + TABLES + CHANGES + PRINT;
