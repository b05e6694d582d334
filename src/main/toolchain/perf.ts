import os from 'node:os';
import type { ProgramOutput } from '../../shared/program.ts';
import { formatExitStatus, ignoreInputError, runProcess, runTool, type ToolResult } from '../platform/process.ts';

/** The header's bitmap of optional sections, and the bit of HEADER_BRANCH_STACK in it. */
const FEATURES_OFFSET = 72;
const BRANCH_STACK_BIT = 15;

export function hasBranchRecords(perfData: Buffer): boolean {
  return (
    perfData.length >= FEATURES_OFFSET + 2 && ((perfData.readUInt16LE(FEATURES_OFFSET) >> BRANCH_STACK_BIT) & 1) === 1
  );
}

export interface PerfRecording {
  /** The name in diagnostics. */
  name: string;
  path: string;
  keepsMangledNames?: boolean;
  signal?: AbortSignal;
}

function runPerf(
  command: string,
  args: string[],
  { name, path, signal }: PerfRecording,
  onStdout?: (bytes: Uint8Array) => void,
): Promise<ToolResult> {
  const hint =
    'It needs a complete recording, and perf (apt install linux-perf). The text of `perf script` needs neither.';
  const failure = { file: name, cause: 'perf cannot read the recording', hint };
  // Without --force, perf refuses a file of another user. Without a server list, it downloads no debug information.
  const options = { signal, onStdout, environment: { DEBUGINFOD_URLS: '' } };
  return runTool('perf', [command, '--force', '--input', path, ...args], failure, options);
}

/** Passes the text of the samples and memory mappings, without inlined frames, to `onText`. Returns diagnostics. */
export async function runPerfScript(recording: PerfRecording, onText: (bytes: Uint8Array) => void): Promise<string> {
  const args = ['--fields', '+pid', '--show-mmap-events', '--no-inline'];
  if (recording.keepsMangledNames) args.push('--no-demangle');
  return (await runPerf('script', [...args, '--max-stack', '4096'], recording, onText)).stderr;
}

/** Returns the build IDs of the sampled binaries by path. */
export async function listBuildIds(recording: PerfRecording): Promise<Map<string, string>> {
  const { stdout } = await runPerf('buildid-list', [], recording);
  return new Map(Array.from(stdout.toString().matchAll(/^([\da-f]+) +(.+)/gm), ([, buildId, path]) => [path, buildId]));
}

/** Each sample copies `STACK_BYTES` of the stack, so the sample count determines the file size and the time to read it. */
const TARGET_SAMPLE_COUNT = 4000;
const STACK_BYTES = 16384;
const FREQUENCY_RANGE_HZ = [7, 1999];
/** A program may keep every core busy. This many times the target is tolerated. */
const MAX_SAMPLE_COUNT_FACTOR = 4;

/**
 * perf 6.1 unwinds a library from its lowest mapping, which may be a stale one from before `exec`. With the same
 * bottom-up addresses in every process, new mappings replace the stale ones. It applies only to child processes.
 */
const FIXED_ADDRESS_PREFIX = ['setarch', '--addr-no-randomize', '--addr-compat-layout'];

export type Recorder = { commandLine: string[]; reason?: undefined } | { reason: string };

/**
 * Returns the command line that precedes a program to record it to `outputPath`, or, as sentences, why perf cannot
 * record. `cpu-clock` needs no hardware counters and measures time. Unwinding by DWARF needs no frame pointers.
 */
export async function findRecorder(
  outputPath: string,
  expectedSeconds: number,
  signal?: AbortSignal,
): Promise<Recorder> {
  const [minFrequency, maxFrequency] = FREQUENCY_RANGE_HZ;
  const cpuSeconds = expectedSeconds * Math.max(1, os.availableParallelism() / MAX_SAMPLE_COUNT_FACTOR);
  const frequency = Math.max(minFrequency, Math.min(maxFrequency, Math.round(TARGET_SAMPLE_COUNT / cpuSeconds)));
  const perfCommand = [
    ...['perf', 'record', '--no-buildid-cache', '--no-bpf-event', '--event', 'cpu-clock'],
    ...['--freq', String(frequency), '--call-graph', `dwarf,${STACK_BYTES}`, '--output', outputPath],
  ];
  let reason = '';
  // A container may forbid `setarch`.
  for (const command of [[...FIXED_ADDRESS_PREFIX, ...perfCommand], perfCommand]) {
    reason = await findRecordingFailure(command, signal);
    if (reason === '') return { commandLine: [...command, '--quiet', '--'] };
  }
  return { reason };
}

/** Records an empty command. Returns '' on success. */
async function findRecordingFailure([file, ...args]: string[], signal?: AbortSignal): Promise<string> {
  let output = '';
  const onOutput = ({ bytes }: ProgramOutput): void => void (output += Buffer.from(bytes).toString());
  const exit = await runProcess(file, [...args, '--', 'sh', '-c', ':'], { signal, onOutput }).catch(ignoreInputError);
  if (!exit) return 'perf is not installed (apt install linux-perf).';
  if (exit.status === 0) return '';
  if (/perf_event_paranoid|not permitted|Permission denied|No permission/i.test(output))
    return 'perf is not permitted: it needs kernel.perf_event_paranoid of 2 or less, and in a container CAP_PERFMON.';
  const message = output.split('\n').find((line) => !/^(Error:|WARNING:)?\s*$/.test(line));
  return `perf cannot record: ${message?.trim().replace(/\.$/, '') ?? formatExitStatus(exit.status)}.`;
}
