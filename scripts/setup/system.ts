import { tryRunCommand, exitWithError, isOnPath, logMessage } from '../lib/commands.js';

/** A dependency that only the system package manager provides. */
export interface Requirement {
  name: string;
  isSatisfied: () => boolean;
  /** In the syntax of `apt-get satisfy`, where `a | b` lists alternatives. */
  apt: string[];
  brew?: string[];
}

function getInstallCommands(missingRequirements: Requirement[]): string[][] {
  if (isOnPath('apt-get')) {
    const apt = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
    return [
      [...apt, 'update'],
      [...apt, 'satisfy', '--no-install-recommends', '--no-remove', ...missingRequirements.flatMap(({ apt }) => apt)],
    ];
  }
  const formulae = missingRequirements.flatMap(({ brew }) => brew ?? []);
  return isOnPath('brew') && formulae.length > 0 ? [['brew', 'install', ...formulae]] : [];
}

function toPrivilegedCommand(command: string[]): string[] {
  if (command[0] === 'brew' || process.getuid?.() === 0) return command;
  return ['sudo', ...(process.stdin.isTTY ? [] : ['-n']), ...command];
}

const formatCommand = (command: string[]): string =>
  command.map((argument) => (argument.includes(' ') ? `'${argument}'` : argument)).join(' ');
const formatNames = (requirements: Requirement[]): string => requirements.map(({ name }) => name).join(', ');

export function ensureSystem(requirements: Requirement[]): void {
  const missingRequirements = requirements.filter(({ isSatisfied }) => !isSatisfied());
  if (missingRequirements.length === 0) return;

  const commands = getInstallCommands(missingRequirements).map(toPrivilegedCommand);
  if (commands.length > 0) {
    logMessage(
      `Installing system packages for ${formatNames(missingRequirements)}:\n  ${commands.map(formatCommand).join('\n  ')}`,
    );
    // Ignore failures: one unreachable repository fails `apt-get update`, but the install may still succeed.
    for (const command of commands) tryRunCommand(command);
  }

  const unsatisfiedRequirements = missingRequirements.filter(({ isSatisfied }) => !isSatisfied());
  if (unsatisfiedRequirements.length === 0) return;
  const packages = unsatisfiedRequirements.map(({ name, apt }) => `  ${name}: ${apt.join(', ')}`).join('\n');
  exitWithError(
    `Could not install these dependencies. Install them as root, then retry. Debian package names:\n${packages}`,
  );
}
