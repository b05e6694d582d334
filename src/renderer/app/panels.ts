import {
  Activity,
  ArrowLeftRight,
  Code,
  FileCode,
  Boxes,
  Flame,
  Gauge,
  GitCompareArrows,
  History,
  Layers,
  Link2,
  MessageSquareText,
  Network,
  Play,
  Scale,
  SquareCode,
  SquareDashed,
} from '@lucide/vue';
import type { Component } from 'vue';
import type { FormatCapabilities } from '../../shared/format-capabilities.ts';
import BlockPanel from '../features/block/BlockPanel.vue';
import CallsPanel from '../features/calls/CallsPanel.vue';
import ChainsPanel from '../features/chains/ChainsPanel.vue';
import TextPanel from '../features/code/TextPanel.vue';
import DiffPanel from '../features/diff/DiffPanel.vue';
import GraphPanel from '../features/graph/GraphPanel.vue';
import HistoryPanel from '../features/history/HistoryPanel.vue';
import OverviewPanel from '../features/overview/OverviewPanel.vue';
import PassesPanel from '../features/passes/PassesPanel.vue';
import ProjectPanel from '../features/project/ProjectPanel.vue';
import RegionPanel from '../features/regions/RegionPanel.vue';
import RemarksPanel from '../features/remarks/RemarksPanel.vue';
import ComparePanel from '../features/profiles/ComparePanel.vue';
import ProfilesPanel from '../features/profiles/ProfilesPanel.vue';
import { useModules } from '../state/modules.ts';
import SnapshotsPanel from '../features/snapshots/SnapshotsPanel.vue';
import SourcePanel from '../features/source/SourcePanel.vue';
import TimePanel from '../features/time/TimePanel.vue';
import type { Dock } from '../state/layout.ts';

export interface Panel {
  id: string;
  title: string;
  icon: Component;
  component: Component;
  /** Restricts the panel to modules that have this capability. */
  requires?: keyof FormatCapabilities;
  /** Restricts the panel to the modules of a project. */
  requiresProject?: boolean;
}

/** The tabs of each dock, in order. A panel is mounted only while its tab is active and a module is open. */
const PANELS: Record<Dock, readonly Panel[]> = {
  centre: [
    { id: 'project', title: 'Project', icon: Boxes, component: ProjectPanel, requiresProject: true },
    { id: 'overview', title: 'Overview', icon: Gauge, component: OverviewPanel },
    { id: 'time', title: 'Time', icon: Flame, component: TimePanel, requires: 'canBuild' },
    { id: 'graph', title: 'Graph', icon: Network, component: GraphPanel },
    { id: 'text', title: 'Text', icon: Code, component: TextPanel },
    { id: 'source', title: 'Source', icon: FileCode, component: SourcePanel, requires: 'hasSourceLocations' },
    { id: 'diff', title: 'Diff', icon: GitCompareArrows, component: DiffPanel, requires: 'canEdit' },
    { id: 'compare', title: 'Compare', icon: Scale, component: ComparePanel, requires: 'canBuild' },
    { id: 'snapshots', title: 'Snapshots', icon: Layers, component: SnapshotsPanel, requires: 'hasSnapshots' },
  ],
  right: [
    { id: 'passes', title: 'Passes', icon: Play, component: PassesPanel, requires: 'canEdit' },
    { id: 'history', title: 'History', icon: History, component: HistoryPanel },
    { id: 'runs', title: 'Profiles', icon: Activity, component: ProfilesPanel, requires: 'canBuild' },
  ],
  bottom: [
    { id: 'block', title: 'Block', icon: SquareCode, component: BlockPanel },
    { id: 'remarks', title: 'Remarks', icon: MessageSquareText, component: RemarksPanel, requires: 'canEdit' },
    { id: 'calls', title: 'Calls', icon: ArrowLeftRight, component: CallsPanel, requires: 'hasCallTargets' },
    { id: 'chains', title: 'Chains', icon: Link2, component: ChainsPanel, requires: 'hasChains' },
    { id: 'region', title: 'Region', icon: SquareDashed, component: RegionPanel, requires: 'canBuild' },
  ],
};

export function getPanels(dock: Dock): Panel[] {
  const modules = useModules();
  return PANELS[dock].filter(
    ({ requires, requiresProject }) =>
      (requires === undefined || modules.hasCapability(requires)) && (!requiresProject || modules.current?.projectId),
  );
}
