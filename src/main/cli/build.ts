import { InvalidArgumentError, type Command } from 'commander';
import { PERMISSIONS, splitList, type Permission } from '../../shared/build-options.ts';
import { DEFAULT_BUDGET_SECONDS } from '../../shared/project.ts';
import type { ProjectConfiguration } from '../services/project/configuration.ts';
import { appendPath } from './input.ts';

export interface BuildFlags extends Omit<ProjectConfiguration, 'save-recipe'> {
  saveRecipe?: string;
}

export function addBuildCommand(program: Command): void {
  program
    .command('build')
    .description('build, train, optimize, check and time the project in the current directory')
    .option('--build <command>', "builds the project (default: what the directory's build system needs)")
    .option('--train <command>', 'runs a typical workload, which is profiled')
    .option(
      '--profile <file>',
      'optimize from perf.data, other samples or .gcda files, with no instrumented run; repeat it to merge',
      appendPath,
    )
    .option('--binary <file>', 'for --profile, the profiled binary if it has moved, or its copy with symbols')
    .option('--check <command>', 'tests the optimized build')
    .option('--bench <command>', 'runs the workload to time (default: the training command)')
    .option(
      '--budget <seconds>',
      `limits the search and the comparison; 0 skips both (default: ${DEFAULT_BUDGET_SECONDS})`,
      parseSeconds,
    )
    .option('--allow <list>', 'heap: another allocator and huge pages; cpu: a newer instruction set', parsePermissions)
    .option('--recipe <file>', 'build with the steps and options of a recipe, with no search')
    .option('--save-recipe <file>', 'write the recipe that rebuilds the result')
    .option('--json', 'write the result as JSON')
    .option('--report <file>', 'write an HTML report')
    .option('--workspace <file>', "build with the steps of this workspace's modules, and store the result in it")
    .addHelpText(
      'after',
      '\nCommands go to `sh -c`. hotbench.toml can hold every option, as in: train = "./app input.txt"',
    )
    .action(async (flags: BuildFlags) => (await import('./run-build.ts')).runBuildCommand(flags));
}

function parseSeconds(text: string): number {
  const seconds = text.trim() === '' ? NaN : Number(text);
  if (!(seconds >= 0 && Number.isFinite(seconds)))
    throw new InvalidArgumentError('Expected a number of seconds, 0 or more.');
  return seconds;
}

function parsePermissions(text: string, previous: Permission[] = []): Permission[] {
  const names = splitList(text);
  if (names.some((name) => !PERMISSIONS.includes(name as Permission)))
    throw new InvalidArgumentError(`Expected ${PERMISSIONS.join(' or ')}, or both with a comma.`);
  return [...previous, ...(names as Permission[])];
}
