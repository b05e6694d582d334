import type { App } from '../../scripts/lib/app.ts';

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Thread CPU time, in microseconds. */
  tdur?: number;
  args?: { name?: string };
}

/** Returns the CPU seconds of the renderer's longest task during `action`. Other load on the machine barely affects it. */
export async function measureLongestTaskCpu(app: App, action: () => Promise<void>): Promise<number> {
  const session = await app.page.context().newCDPSession(app.page);
  const events: TraceEvent[] = [];
  session.on('Tracing.dataCollected', ({ value }) => events.push(...(value as unknown as TraceEvent[])));
  const completion = new Promise((resolve) => session.once('Tracing.tracingComplete', resolve));
  await session.send('Tracing.start', { traceConfig: { includedCategories: ['toplevel'] } });
  await action();
  await session.send('Tracing.end');
  await completion;
  await session.detach();
  const mainThreads = events.filter(({ name, args }) => name === 'thread_name' && args?.name === 'CrRendererMain');
  const tasks = events.filter((event) => mainThreads.some(({ pid, tid }) => pid === event.pid && tid === event.tid));
  return tasks.reduce((max, { tdur = 0 }) => Math.max(max, tdur), 0) / 1e6;
}
