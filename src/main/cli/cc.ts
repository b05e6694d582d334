import type { Command } from 'commander';
import { readInput } from '../platform/files.ts';
import type { LaunchRequest } from '../services/llvm/launch-compiler.ts';

export function addCcCommand(program: Command): void {
  program
    .enablePositionalOptions()
    .command('cc')
    .description('run a compiler command with the passes, as a launcher for CC=, CMake, Meson or ccache')
    .argument('<compiler>', 'clang or clang++')
    .argument('[args...]', "the compiler's arguments")
    .option(
      '--profile <file>',
      'an indexed profile, or samples to estimate counts from (default: the one that -fprofile-use names)',
    )
    .option('--recipe <file>', 'run the steps of a recipe in place of the default pipeline')
    .passThroughOptions()
    .action(runLauncher);
}

async function runLauncher(
  compiler: string,
  args: string[],
  flags: { profile?: string; recipe?: string },
): Promise<void> {
  const { launchCompiler } = await import('../services/llvm/launch-compiler.ts');
  let recipe: LaunchRequest['recipe'];
  if (flags.recipe !== undefined) {
    const { checkRecipeFormat, parseRecipe } = await import('../services/recipe.ts');
    recipe = { ...parseRecipe(await readInput(flags.recipe)), path: flags.recipe };
    checkRecipeFormat(flags.recipe, recipe, { format: 'llvm', fileName: "a compiler's output" });
  }
  process.exitCode = await launchCompiler({ words: [compiler, ...args], profilePath: flags.profile, recipe });
}
