import { once } from 'node:events';
import net from 'node:net';
import { InputError } from '../../core/errors.ts';
import { computeDigest } from '../../platform/content-cache.ts';

/** Acquires the exclusive build lock of `directory`, and returns the function that releases it. */
export async function lockProject(directory: string): Promise<() => void> {
  // The kernel releases an abstract socket when its process dies, so the lock cannot go stale.
  const server = net
    .createServer((connection) => connection.destroy())
    .listen(`\0hotbench-${computeDigest(directory)}`);
  await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EADDRINUSE') throw error;
    throw new InputError({
      file: directory,
      cause: 'another Hotbench build is running here',
      hint: 'Wait for it to end.',
    });
  });
  return () => void server.close();
}
