import type { ProfileMatch, FunctionMatchStatus } from '../../shared/profile-match.ts';
import type { PlannedCommand } from '../../shared/toolchain.ts';
import { assertDefined, InputError } from '../core/errors.ts';
import type { InputFile } from '../formats/format.ts';
import { demangleName, getShortName } from '../services/function-names.ts';
import { loadModule, type LoadedModule } from '../services/load.ts';
import type { CompileSettings, LoadedProgram, LoadPrompt, ProgramRequest } from '../services/load-program.ts';
import type { AnnotatedProgram } from '../services/llvm/prepare.ts';
import { readModuleFile } from '../services/module-files.ts';
import type { TaskContext } from '../services/task-context.ts';
import type { InputOptions } from './input.ts';
import { escapeControlCharacters, printWarning } from './messages.ts';
import { formatTextTable } from './text-table.ts';
import { runInterruptible } from './subprocess.ts';

type ProgramInputOptions = InputOptions & Pick<ProgramRequest, 'ignoresProfileFlag'>;

const MAX_LISTED_FUNCTIONS = 5;

export async function openInput(path: string, options: InputOptions): Promise<LoadedModule> {
  return openFile(await readModuleFile(path), options);
}

export async function openFile(file: InputFile, options: InputOptions): Promise<LoadedModule> {
  const request = { file, profilePaths: options.profile, snapshot: options.snapshot, function: options.function };
  const result = await runInterruptible((context) =>
    loadWithApproval(options, (settings) => loadModule({ ...request, ...settings }, context)),
  );
  if (result.kind !== 'loaded') throw createPromptError(file.name, result);
  printMismatchWarnings(file.name, result.match);
  return result;
}

/** Converts `file` to modules of textual IR, annotated with `options.profile` if it is set. */
export async function prepareModules(
  file: InputFile,
  options: ProgramInputOptions,
  context: TaskContext,
): Promise<InputFile[]> {
  const { modules, annotation } = await openProgram(file, options, context);
  printMismatchWarnings(file.name, annotation?.match);
  return modules;
}

/** Annotates `file` with `options.profile`, even if the profile does not match. */
export async function annotateInput(
  file: InputFile,
  options: InputOptions,
  context: TaskContext,
): Promise<AnnotatedProgram> {
  const { annotation } = await openProgram(file, { ...options, allowMismatch: true }, context);
  return assertDefined(annotation, 'annotation');
}

async function openProgram(
  file: InputFile,
  options: ProgramInputOptions,
  context: TaskContext,
): Promise<LoadedProgram> {
  const { loadProgram } = await import('../services/load-program.ts');
  const { readProfileFiles } = await import('../services/llvm/profiles.ts');
  const request = {
    code: [file],
    profiles: await readProfileFiles(options.profile ?? []),
    ignoresProfileFlag: options.ignoresProfileFlag,
  };
  const result = await loadWithApproval(options, (settings) => loadProgram({ ...request, ...settings }, context));
  if (result.kind !== 'loaded') throw createPromptError(file.name, result);
  return result;
}

/** Calls `load`. If it needs approval, prints the commands and, with `--run-commands`, calls it again to run them. */
export async function loadWithApproval<Result extends { kind: string; commands?: PlannedCommand[] }>(
  { cflags, binary, allowMismatch, runCommands, target, output }: InputOptions,
  load: (settings: CompileSettings & { allowMismatch?: boolean }) => Promise<Result>,
): Promise<Result> {
  const dependencyTarget = output !== undefined && /\.(ll|bc|o)$/.test(output) ? output : undefined;
  const settings = { compilerFlags: cflags ?? [], binary, allowMismatch, target, dependencyTarget };
  const result = await load(settings);
  if (!result.commands) return result;
  for (const { directory, command } of result.commands)
    console.error(escapeControlCharacters(`in ${directory}: ${command}`));
  return runCommands ? load({ ...settings, approvedCommands: result.commands }) : result;
}

/** The CLI is not interactive, so a prompt becomes an error that names the option for its response. */
export function createPromptError(file: string, prompt: LoadPrompt): InputError {
  if (prompt.kind === 'misfit') return createMismatchError(file, prompt.match);
  if (prompt.kind === 'needs-target') {
    const hint = `Choose one with --target: ${prompt.targets.join(', ')}`;
    return new InputError({ file, cause: `the database has ${prompt.targets.length} programs`, hint });
  }
  const cause = 'its commands were not run, because compiler flags can execute arbitrary code';
  return new InputError({ file, cause, hint: 'If you trust them, pass --run-commands.' });
}

function printMismatchWarnings(file: string, match?: ProfileMatch): void {
  if (match && match.causes.length > 0)
    printWarning([`${file}: ${formatMatchSummary(match)}`, ...formatMatchDetails(match)].join('\n'));
}

function createMismatchError(file: string, match: ProfileMatch): InputError {
  const hintLines = [
    'To apply it anyway, pass --allow-misfit.',
    `  ${formatMatchSummary(match)}`,
    ...formatMatchDetails(match),
  ];
  return new InputError({ file, cause: 'the profile does not match the code', hint: hintLines.join('\n') });
}

export function formatMatchTable(match: ProfileMatch): string {
  const rows = match.functions.map(({ status, totalCount, name }) => [status, String(totalCount), demangleName(name)]);
  const footerLines = [
    formatMatchSummary(match),
    ...match.causes.map(({ message }) => escapeControlCharacters(message)),
  ];
  return `${formatTextTable([['status', 'total count', 'function'], ...rows])}\n${footerLines.join('\n')}`;
}

function formatMatchSummary({ functions, matchedFraction }: ProfileMatch): string {
  const formatStatusCount = (status: FunctionMatchStatus): string =>
    `${functions.filter((func) => func.status === status).length} ${status}`;
  const matchedPercent = Math.floor(matchedFraction * 1000) / 10;
  return `functions: ${formatStatusCount('matched')} (${matchedPercent}% of the total count), ${formatStatusCount('mismatched')}, ${formatStatusCount('missing')}`;
}

function formatMatchDetails({ functions, causes }: ProfileMatch): string[] {
  const nameLists = (['mismatched', 'missing'] as const).flatMap((status) => {
    const names = functions.filter((func) => func.status === status).map(({ name }) => getShortName(name));
    const overflowSuffix = names.length > MAX_LISTED_FUNCTIONS ? `, and more (\`hotbench fit\` lists all)` : '';
    return names.length === 0 ? [] : [`${status}: ${names.slice(0, MAX_LISTED_FUNCTIONS).join(', ')}${overflowSuffix}`];
  });
  return [...nameLists, ...causes.map(({ message }) => message)].map((line) => `  ${escapeControlCharacters(line)}`);
}
