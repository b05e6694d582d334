import { buildCallTree } from '../../core/samples/call-tree.ts';
import { renderFlameGraph } from '../../core/samples/flame-graph-svg.ts';
import { mapFunctionOrigins } from '../../core/samples/function-origins.ts';
import type { SampleSelection } from '../../core/samples/select.ts';
import { demangleName } from '../function-names.ts';
import { getShortFrameName } from './frame-names.ts';

export interface FlameGraphRequest {
  title: string;
  ownPaths: readonly string[];
  baseline?: SampleSelection;
  isInverted?: boolean;
  isCompact?: boolean;
}

/** Returns an SVG document. */
export function drawFlameGraph(
  selection: SampleSelection,
  { title, ownPaths, baseline, isInverted, isCompact }: FlameGraphRequest,
): string {
  return renderFlameGraph(buildCallTree(selection, { isInverted }), {
    title,
    event: selection.event,
    baseline: baseline && buildCallTree(baseline, { isInverted }),
    isInverted,
    isCompact,
    origins: mapFunctionOrigins(selection.profile, ownPaths),
    formatName: demangleName,
    shortenName: getShortFrameName,
  });
}
