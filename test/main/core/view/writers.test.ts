import { expect, it } from 'vitest';
import { formatShortCount, formatShortPercent } from '../../../../src/main/core/view/captions.ts';
import { formatGraphJson } from '../../../../src/main/cli/serializers/graph.ts';
import { formatGraphDot } from '../../../../src/main/core/view/dot.ts';
import { buildGraphView } from '../../../../src/main/core/view/graph-view.ts';
import { formatGraphSvg } from '../../../../src/main/core/view/svg.ts';
import { getHotnessColor, RETRANSLATION_COLOR } from '../../../../src/shared/graph-style.ts';
import { parseCfg } from './graphs.ts';

function createViewWithName(name: string) {
  const func = parseCfg('a>b:3 a~c:1');
  func.name = func.blocks[1].name = name;
  return buildGraphView(func);
}

it('escapes names in SVG', () => {
  const svg = formatGraphSvg(createViewWithName('</svg><img src=x>\0'));
  expect(svg).toContain('&#60;/svg&#62;&#60;img src=x&#62;\ufffd');
  expect(svg).not.toContain('<img');
  expect(svg).toContain(RETRANSLATION_COLOR);
});

it('escapes names in DOT', () => {
  const dot = formatGraphDot(createViewWithName('"]; &lt; \\N\\'));
  expect(dot).toContain(String.raw`"\"]; &lt; \\N\\" [label="\"]; &amp;lt; \\N\\\n×750\n"`);
});

it('writes counts to JSON, and null for unknown ones', () => {
  expect(JSON.parse(formatGraphJson(createViewWithName('b'))).edges).toMatchObject([
    { from: 'a', to: 'b', count: 750, kind: 'flow' },
    { from: 'a', to: 'c', count: 250, kind: 'retranslation' },
  ]);
  expect(JSON.parse(formatGraphJson(buildGraphView(parseCfg('a', NaN)))).nodes).toMatchObject([
    { id: 'a', count: null },
  ]);
});

it('abbreviates values without rounding them to 0% or 100%', () => {
  expect([0, 0.001, 0.25, 7, 999.7, 12_345, 4.5e8].map(formatShortCount).join(' ')).toBe(
    '0 <0.01 0.25 7 1K 12.3K 450M',
  );
  expect([0, 0.001, 0.5, 0.999, 1].map(formatShortPercent).join(' ')).toBe('0% <1% 50% >99% 100%');
});

it('decreases lightness monotonically with hotness', () => {
  const lightness = Array.from({ length: 21 }, (_, step) => {
    const [red, green, blue] = Buffer.from(getHotnessColor(step / 20).slice(1), 'hex');
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  });
  expect(lightness).toEqual(lightness.toSorted((a, b) => b - a));
});
