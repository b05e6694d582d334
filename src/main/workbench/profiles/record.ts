import type { Input } from '../../../shared/api/index.ts';
import type { OpenSuccess } from '../../../shared/api/programs.ts';
import type { ProgramOutput } from '../../../shared/program.ts';
import { selectModule } from '../../store/modules.ts';
import { toToolOptions, type TaskContext } from '../../services/task-context.ts';
import { requireLlvmModule } from '../history/llvm-text.ts';
import { linkModuleFiles } from '../../services/llvm/prepare.ts';
import { instrumentAndRecord } from '../../services/llvm/record.ts';
import { runWithBatchedOutput } from '../batched-output.ts';
import { addRecordedTime } from '../time/record.ts';
import type { Workspace } from '../workspace.ts';
import { formatRunCommand, prepareRunOptions } from '../experiments/run-configuration.ts';
import { addProfile, loadUnannotatedModules } from '../import/store-program.ts';

export async function recordProfile(
  workspace: Workspace,
  input: Input<'recordProfile'>,
  context: TaskContext = {},
): Promise<OpenSuccess> {
  const { module, runConfiguration, note } = input;
  const { name } = requireLlvmModule(selectModule(workspace.store, module));
  const options = { ...prepareRunOptions(workspace.store, module, runConfiguration), ...toToolOptions(context) };
  const recording = await runWithBatchedOutput(context, (batchingContext) =>
    instrumentAndRecord(loadUnannotatedModules(workspace.store, module), {
      ...options,
      isLineBuffered: true,
      probes: input.probes,
      onOutput: createOutputReporter(batchingContext),
      interceptInterrupt: context.interceptInterrupt,
    }),
  );
  const { modules, match, warnings } = recording;
  const annotatedModules = modules.map(({ annotated }) => annotated);
  const labels = { name: input.name ?? 'Recorded', command: formatRunCommand(runConfiguration), note, match };
  const result = addProfile(workspace, module, await linkModuleFiles(name, annotatedModules, options), labels);
  result.warnings.push(...warnings);
  if (!input.samplesTime) return result;
  return addRecordedTime(workspace, result, recording, labels, {
    ...options,
    interceptInterrupt: context.interceptInterrupt,
  });
}

function createOutputReporter(context: TaskContext): (output: ProgramOutput) => void {
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  return ({ stream, bytes }) => {
    const output = decoders[stream].decode(bytes, { stream: true });
    context.progress?.({ label: 'Running the program', fraction: null, output });
  };
}
