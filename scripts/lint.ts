// Started through launch.js, because the linters need a newer Node than the product does.
import { runOrExit } from './lib/commands.js';

runOrExit(['eslint', '--cache', '.']);
runOrExit(['depcruise', 'src', 'bench', 'scripts']);
runOrExit(['prettier', '--check', '--cache', '--log-level', 'warn', '.']);
