import { runOrExit } from './lib/commands.js';

runOrExit(['tsc', '-p', 'tsconfig.json']);
runOrExit(['vue-tsc', '-p', 'src/renderer/tsconfig.json']);
