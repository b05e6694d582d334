import { defineStore } from 'pinia';
import { ref, shallowRef } from 'vue';
import type { Input } from '../../../shared/api/index.ts';
import type { ProjectBuild, ProjectProposal, ProjectSettings } from '../../../shared/api/projects.ts';
import type { Trial } from '../../../shared/search.ts';
import { callApi, invalidateQueries } from '../../api/client.ts';
import type { Task } from '../../api/tasks.ts';
import { useActivity } from '../../state/activity.ts';
import { useCommand } from '../../state/commands.ts';
import { useLayout } from '../../state/layout.ts';
import { useModules } from '../../state/modules.ts';
import { usePreviewPrompt } from '../passes/preview-prompt.ts';
import { appendOutput } from '../programs/output-text.ts';

export interface BuildForm extends ProjectProposal {
  /** Set if the project was opened from the workspace rather than by its directory. */
  projectId?: number;
  startsImmediately?: boolean;
  /** Default: true. */
  shouldSearch?: boolean;
}

/** Opens and builds projects. */
export const useProjects = defineStore('projects', () => {
  const activity = useActivity();
  const layout = useLayout();
  const modules = useModules();
  const previewPrompt = usePreviewPrompt();
  /** The initial values of the build dialog while it is open. */
  const form = shallowRef<BuildForm | null>(null);
  /** The stages and output of the latest build in this window. */
  const log = ref('');
  /** Of the running build. */
  const trials = shallowRef<Trial[]>([]);
  /** The experiment that `log` belongs to, once it is stored. */
  const loggedExperimentId = ref<number | null>(null);
  /** Commands that the user has seen and started in this window. Never persisted: a workspace is untrusted input. */
  const approvalKeys = new Set<string>();
  const getApprovalKey = ({ directory, commands }: Pick<ProjectSettings, 'directory' | 'commands'>): string =>
    JSON.stringify([directory, commands.build, commands.train, commands.profile, commands.check, commands.bench]);

  /** Opens the build dialog for `path`, if it is a directory. Returns whether it did. */
  async function proposeBuild(path: string, { requiresBuildSystem = false } = {}): Promise<boolean> {
    const proposal = await callApi('proposeProject', { path });
    // An open dialog may be running a build, and has the commands of its own directory.
    if (form.value) return true;
    if (!proposal || (requiresBuildSystem && !proposal.buildSystem && !proposal.origin)) return false;
    form.value = proposal;
    return true;
  }

  function openProject(getPath: () => Promise<string | undefined>): Promise<void> {
    const proposeChosenPath = async (): Promise<unknown> => {
      const path = await getPath();
      return path !== undefined && proposeBuild(path);
    };
    return activity.runTask('Opening', proposeChosenPath, { lock: 'import' });
  }

  const openSample = (): Promise<void> => openProject(() => callApi('copySampleProject', {}));

  /** Opens the build dialog for the current module's project. With `startsIfApproved`, approved commands run at once. */
  async function openRebuild({ startsIfApproved = false } = {}): Promise<void> {
    const projectId = modules.current?.projectId;
    if (!projectId || !(await previewPrompt.confirmBuild())) return;
    await activity.runTask('Loading', async () => {
      const { directory, commands, budgetSeconds, permissions, experiments } = await callApi('describeProject', {
        project: projectId,
      });
      const settings = { directory, commands, budgetSeconds, permissions };
      const hasSearched = experiments.some(({ result }) => result.trials.length > 0);
      const startsImmediately = startsIfApproved && budgetSeconds > 0 && approvalKeys.has(getApprovalKey(settings));
      form.value = {
        ...settings,
        buildSystem: null,
        origin: 'workspace',
        projectId,
        startsImmediately,
        shouldSearch: !startsImmediately && !hasSearched,
      };
    });
  }

  async function runBuild(input: Input<'runProjectBuild'>, task: Task): Promise<ProjectBuild> {
    const loggedStages = new Set<string>();
    log.value = '';
    trials.value = [];
    loggedExperimentId.value = null;
    const onProgress: Task['onProgress'] = (progress) => {
      task.onProgress(progress);
      trials.value = progress.trials ?? trials.value;
      const stage = progress.label.replace(/ round \d+$/, '');
      const heading = loggedStages.has(stage) ? '' : `${/^\n?$/.test(log.value.slice(-1)) ? '' : '\n'}» ${stage}\n`;
      loggedStages.add(stage);
      log.value = appendOutput(log.value, heading + (progress.output ?? ''));
    };
    const build = await callApi('runProjectBuild', input, { signal: task.signal, onProgress });
    approvalKeys.add(getApprovalKey(build.result));
    await showProject(build.project);
    return build;
  }

  /** Closes the dialog and shows the Project tab, unless the project has no module. */
  async function showProject(project: number): Promise<void> {
    const { modulesByArtifact, hottestFunctions, experiments } = await callApi('describeProject', { project });
    const currentArtifact = modules.current?.projectId === project ? modules.current.artifactName : null;
    const module = currentArtifact ? modulesByArtifact[currentArtifact] : hottestFunctions.at(0)?.module;
    loggedExperimentId.value = experiments[0].id;
    await modules.refreshModules(module);
    invalidateQueries();
    if (module === undefined) return;
    layout.tabs.centre = 'project';
    form.value = null;
  }

  /** Makes the steps of `trial` the current branch of each module. */
  function adoptTrial({ title, stepsByArtifact }: Trial, modulesByArtifact: Record<string, number>): Promise<void> {
    return activity.runTask('Adopting the trial', async (task) => {
      for (const [artifact, module] of Object.entries(modulesByArtifact)) {
        if (!Object.hasOwn(stepsByArtifact, artifact)) continue;
        const { id, tip } = await callApi(
          'addBranch',
          { module, name: title, requests: stepsByArtifact[artifact] },
          task,
        );
        await callApi('moveHead', { step: tip, branch: id });
      }
      await modules.refreshModules();
    });
  }

  const chooseDirectory = async (): Promise<string | undefined> =>
    (await callApi('chooseFilesToOpen', { title: "Open a project's directory", selectDirectories: true })).at(0);
  useCommand(
    'openProject',
    () => openProject(chooseDirectory),
    () => !activity.isImporting,
  );

  return { form, log, trials, adoptTrial, loggedExperimentId, proposeBuild, openSample, openRebuild, runBuild };
});
