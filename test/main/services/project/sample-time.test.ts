import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { computeProfileBreakdown, type TimeProfile } from '../../../../src/main/services/samples/time-profile.ts';
import { createProject } from '../../../support/projects.ts';
import { createTestDirectory } from '../../../support/temporary.ts';
import { canRecord, SAMPLED_SOURCE } from '../../../support/time.ts';

const COMMANDS = { build: 'cc -O1 -s app.c -o app', train: './app 30000000 && echo >> runs' };

test.skipIf(!canRecord)('samples a stripped binary once, and goes on if perf is not permitted', async () => {
  const project = createProject({ 'app.c': SAMPLED_SOURCE });
  const getRunCount = () => fs.readFileSync(project.getPath('runs'), 'utf8').length;
  const profiles: TimeProfile[] = [];
  const runBuild = () => project.build(COMMANDS, { onTimeProfile: (profile) => profiles.push(profile) });

  const toolDirectory = createTestDirectory();
  const script = '#!/bin/sh\necho "perf_event_paranoid setting is 4" >&2\nexit 255\n';
  fs.writeFileSync(path.join(toolDirectory, 'perf'), script, { mode: 0o755 });
  vi.stubEnv('PATH', `${toolDirectory}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { notes, statuses } = await runBuild();
  expect(notes).toContainEqual(expect.stringMatching(/^Time was not sampled. perf is not permitted/));
  expect([statuses.app, profiles.length, getRunCount()]).toEqual(['optimized', 0, 1]);

  vi.unstubAllEnvs();
  await runBuild();
  const { functions } = computeProfileBreakdown(profiles[0]);
  expect(functions.filter(({ category }) => category === 'own')[0]).toMatchObject({ name: 'heavy', library: 'app' });
  expect(getRunCount()).toBe(3);
  await runBuild();
  expect([profiles[1], getRunCount()]).toEqual([profiles[0], 4]);
});
