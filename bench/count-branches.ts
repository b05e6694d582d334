import { readFileSync } from 'node:fs';
import { program } from 'commander';
import { NEWEST_LLVM } from '../scripts/lib/llvm.ts';
import { countBranches } from './lib/count-branches.ts';

program
  .name('count-branches')
  .description('Runs an LLVM module and prints, as JSON, the branches, switches, selects and calls that it executed.')
  .argument('<module>')
  .argument('[args...]', "the program's arguments, after --")
  .option('--link <flags>', 'arguments for the linker', '')
  .option('--llvm <version>', 'the version of the LLVM tools', Number, NEWEST_LLVM)
  .action((module: string, args: string[], { link, llvm }: { link: string; llvm: number }) => {
    const options = { args, version: llvm, link: link.split(/\s+/).filter(Boolean) };
    console.log(JSON.stringify(countBranches(readFileSync(module), options)));
  })
  .parse();
