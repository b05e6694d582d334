import type { OpenSuccess } from '../../../shared/api/programs.ts';
import type { RecordOptions, Recording } from '../../services/llvm/record.ts';
import { sampleProgram } from '../../services/llvm/sample-program.ts';
import type { TimeProfileLabels } from '../../store/time-profiles.ts';
import type { Workspace } from '../workspace.ts';
import { addTimeProfile } from './stored-profiles.ts';

/** Samples the program of `recording`, whose counts were stored as `result`. A failure only adds a warning. */
export async function addRecordedTime(
  workspace: Workspace,
  result: OpenSuccess,
  recording: Recording,
  labels: TimeProfileLabels,
  options: RecordOptions,
): Promise<OpenSuccess> {
  const sampling = await sampleProgram(recording, options);
  if (sampling.kind === 'unavailable')
    return { ...result, warnings: [...result.warnings, `Time was not sampled. ${sampling.reason}`] };
  const timeProfileIds = [addTimeProfile(workspace, sampling.timeProfile, labels, [result.module])];
  return { ...result, timeProfileIds, warnings: [...result.warnings, ...sampling.warnings] };
}
