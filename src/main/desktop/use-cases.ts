import { CALLS, type Input, type Output, type WorkbenchCallName } from '../../shared/api/index.ts';
import { mergeTables } from '../../shared/merge-tables.ts';
import * as applyStep from '../workbench/history/apply-step.ts';
import * as blockCounterparts from '../workbench/queries/block-counterparts.ts';
import * as branches from '../workbench/history/branches.ts';
import * as assembly from '../workbench/assembly/queries.ts';
import * as calls from '../workbench/queries/calls.ts';
import * as diffs from '../workbench/queries/diffs.ts';
import * as exportModule from '../workbench/history/export-module.ts';
import * as functions from '../workbench/queries/functions.ts';
import * as graphs from '../workbench/queries/graphs.ts';
import * as history from '../workbench/history/steps.ts';
import type { TaskContext } from '../services/task-context.ts';
import * as listings from '../workbench/queries/listings.ts';
import * as measureStep from '../workbench/experiments/measure-step.ts';
import * as modules from '../workbench/import/modules.ts';
import * as overview from '../workbench/queries/overview.ts';
import * as preview from '../workbench/history/preview.ts';
import * as estimates from '../workbench/queries/estimates.ts';
import * as opportunities from '../workbench/queries/opportunities.ts';
import * as projectBuild from '../workbench/projects/build.ts';
import * as projectQueries from '../workbench/projects/queries.ts';
import * as regions from '../workbench/queries/regions.ts';
import * as remarks from '../workbench/queries/remarks.ts';
import * as reports from '../workbench/history/reports.ts';
import * as snapshots from '../workbench/queries/snapshots.ts';
import * as saveCopy from '../workbench/save-copy.ts';
import * as search from '../workbench/queries/search.ts';
import * as compareProfiles from '../workbench/profiles/compare.ts';
import * as runConfiguration from '../workbench/experiments/run-configuration.ts';
import * as manageProfiles from '../workbench/profiles/manage.ts';
import * as mergeProfiles from '../workbench/profiles/merge.ts';
import * as openFiles from '../workbench/import/open-files.ts';
import * as recordProfile from '../workbench/profiles/record.ts';
import * as timeLocations from '../workbench/time/locations.ts';
import * as timeProfiles from '../workbench/time/manage.ts';
import * as timeQueries from '../workbench/time/queries.ts';
import * as toolchain from '../workbench/queries/toolchain.ts';
import * as translations from '../workbench/queries/translations.ts';
import * as uiState from '../workbench/queries/ui-state.ts';
import type { Workspace } from '../workbench/workspace.ts';

type UseCase<Name extends WorkbenchCallName> = (
  workspace: Workspace,
  input: Input<Name>,
  context: TaskContext,
) => Output<Name> | Promise<Output<Name>>;

/** Maps each API call to the exported function of the same name. A missing one is a type error; a duplicate throws. */
export const USE_CASES: { [Name in WorkbenchCallName]: UseCase<Name> } = mergeTables(
  [
    applyStep,
    assembly,
    blockCounterparts,
    branches,
    calls,
    diffs,
    estimates,
    exportModule,
    functions,
    graphs,
    history,
    listings,
    measureStep,
    modules,
    overview,
    preview,
    opportunities,
    projectBuild,
    projectQueries,
    regions,
    remarks,
    reports,
    snapshots,
    saveCopy,
    search,
    compareProfiles,
    runConfiguration,
    manageProfiles,
    mergeProfiles,
    openFiles,
    recordProfile,
    timeLocations,
    timeProfiles,
    timeQueries,
    toolchain,
    translations,
    uiState,
  ],
  (name) => Object.hasOwn(CALLS, name),
);
