import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../../../scripts/lib/paths.js';
import { formatProgress } from '../../../src/main/cli/progress.ts';

it('formats progress as one line that fits the terminal', () => {
  expect(formatProgress({ label: 'Running chr', fraction: 0.5 }, 80)).toBe('[##########----------]  50% Running chr');
  expect(formatProgress({ label: 'Reading\n\x1b[2Ja.ll', fraction: null }, 12)).toBe('Reading  [2');
});

it('terminates synchronous work on SIGINT, and runs the cleanup first', () => {
  const script = `
    import { runInterruptible } from ${JSON.stringify(join(ROOT, 'src/main/cli/subprocess.ts'))};
    await runInterruptible(async ({ signal, runTerminable }) => {
      try {
        await runTerminable(() => {
          process.kill(process.pid, 'SIGINT');
          for (;;);
        });
      } finally {
        console.log('cleanup', signal.reason);
      }
    });`;
  const options = { encoding: 'utf8', timeout: 60_000, killSignal: 'SIGKILL' } as const;
  expect(spawnSync(process.execPath, ['--input-type=module', '-e', script], options)).toMatchObject({
    signal: 'SIGINT',
    stdout: 'cleanup SIGINT\n',
  });
});
