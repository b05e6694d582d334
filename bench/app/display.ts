import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { HAS_DISPLAY } from '../../scripts/lib/display.ts';
import { isOnPath } from '../../scripts/lib/commands.js';
import { ensureSystem } from '../../scripts/setup/system.ts';

/** Runs `callback`, under Xvfb if no display is available. */
export async function withDisplay(callback: () => Promise<void>): Promise<void> {
  if (HAS_DISPLAY) return callback();
  ensureSystem([{ name: 'a virtual display', isSatisfied: () => isOnPath('Xvfb'), apt: ['xvfb'] }]);
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1920x1200x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  try {
    process.env.DISPLAY = `:${parseInt(await once(server.stdout, 'data').then(String))}`;
    await callback();
  } finally {
    delete process.env.DISPLAY;
    server.kill();
  }
}
