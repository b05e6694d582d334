import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** @param {string} message */
export function logMessage(message) {
  console.error(`setup: ${message}`);
}

/**
 * @param {string} message Names the missing dependency and how to install it.
 * @returns {never}
 */
export function exitWithError(message) {
  logMessage(message);
  process.exit(1);
}

/** @param {string} command */
export function isOnPath(command) {
  return (process.env.PATH ?? '').split(delimiter).some((directory) => existsSync(join(directory, command)));
}

/**
 * Runs a command with inherited stdio and returns its exit status.
 * @param {string[]} commandLine
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function tryRunCommand([command, ...args], options) {
  const { status, error } = spawnSync(command, args, { stdio: 'inherit', ...options });
  if (error) logMessage(error.message);
  return status ?? 1;
}

/**
 * Runs a command with inherited stdio. On failure, exits this process with the command's status.
 * @param {string[]} commandLine
 */
export function runOrExit(commandLine) {
  const status = tryRunCommand(commandLine);
  if (status !== 0) process.exit(status);
}

/**
 * Returns the trimmed stdout of a command, or an empty string if it cannot be spawned.
 * @param {string[]} commandLine
 */
export function captureOutput([command, ...args]) {
  return spawnSync(command, args, { encoding: 'utf8' }).stdout?.trim() ?? '';
}
