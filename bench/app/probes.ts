// All durations are in seconds and are measured in the renderer.
import type { App } from '../../scripts/lib/app.ts';

/** Evaluates the source text `action`, then waits until `condition` is true, no element is busy and a frame is painted. */
function timeUntilPainted(app: App, action: string, condition = 'true'): Promise<number> {
  return app.page.evaluate(`(async () => {
    const waitForFrame = () => new Promise(requestAnimationFrame);
    const start = performance.now();
    ${action};
    do await waitForFrame();
    while (!(${condition}) || document.querySelector('[aria-busy=true]'));
    await new Promise((resolve) => setTimeout(resolve));
    return (performance.now() - start) / 1000;
  })()`);
}

const formatLabelQuery = (label: string, role = ''): string =>
  `document.querySelector('${role && `[role=${role}]`}[aria-label^="${label}"]')`;

export async function timeClickToGraph(app: App, name: string): Promise<number> {
  await app.page.getByLabel('Filter functions').fill(name);
  await app.waitUntilIdle();
  const click = `${formatLabelQuery('Functions by weight')}.querySelector('[role=option]').click()`;
  return timeUntilPainted(app, click, formatLabelQuery(`Graph of ${name},`));
}

/** Scrolls alternately to 85% and 15% of the list, so that the visible rows must be fetched each time. */
export async function timeScroll(app: App, label: string, roundCount: number): Promise<number[]> {
  const list = formatLabelQuery(label, 'listbox');
  const row = `${list}.querySelector('[role=option]')`;
  const times: number[] = [];
  for (let round = 0; round < roundCount; round++) {
    const scrollScript = `const previousId = ${row}.id; ${list}.scrollTop = ${list}.scrollHeight * ${round % 2 === 0 ? 0.85 : 0.15}`;
    times.push(await timeUntilPainted(app, scrollScript, `(${row}?.id ?? previousId) !== previousId`));
  }
  return times;
}

/** Uses a different filter in each round, so that no response is cached. */
export async function timeFilter(app: App, label: string, roundCount: number): Promise<number[]> {
  const field = formatLabelQuery(label);
  const times: number[] = [];
  for (let round = 0; round < roundCount; round++) {
    const inputScript = `${field}.value = 'f${round + 1}'; ${field}.dispatchEvent(new Event('input'))`;
    times.push(await timeUntilPainted(app, inputScript));
  }
  return times;
}

/** Returns the duration of the longest long task during `action`, or 0 if there was none. */
export async function measureLongestTask(app: App, action: () => Promise<void>): Promise<number> {
  await app.page.evaluate(`{
    globalThis.longestTaskMs = 0;
    globalThis.observer?.disconnect();
    globalThis.observer = new PerformanceObserver((list) => {
      for (const { duration } of list.getEntries()) longestTaskMs = Math.max(longestTaskMs, duration);
    });
    observer.observe({ type: 'longtask' });
  }`);
  await action();
  await timeUntilPainted(app, '');
  return app.page.evaluate('longestTaskMs / 1000');
}
