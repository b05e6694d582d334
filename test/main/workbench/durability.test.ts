import { spawnSync } from 'node:child_process';
import { chmodSync, chownSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, it } from 'vitest';
import { ROOT } from '../../../scripts/lib/paths.js';
import { runProgram } from '../../../scripts/lib/llvm.ts';
import { applyStep } from '../../../src/main/workbench/history/apply-step.ts';
import { exportModule } from '../../../src/main/workbench/history/export-module.ts';
import { writeOutput } from '../../../src/main/platform/files.ts';
import { listSteps } from '../../../src/main/workbench/history/steps.ts';
import { openFiles } from '../../../src/main/workbench/import/open-files.ts';
import { Workspace } from '../../../src/main/workbench/workspace.ts';
import { createTestDirectory } from '../../support/temporary.ts';
import { openWorkspace, getSamplePath, createWorkspaceWith } from '../../support/workspace.ts';

const PACKETS = getSamplePath('packets.ll');
const CHR = { passes: ['chr'] };
const NOBODY_UID = 65534;

/** Root bypasses file permissions, so as root this chowns `directory` and runs `action` as an unprivileged user. */
function runUnprivileged(directory: string, action: () => void) {
  if (process.geteuid!() !== 0) return action();
  for (const name of ['.', ...readdirSync(directory)]) chownSync(join(directory, name), NOBODY_UID, NOBODY_UID);
  process.seteuid!(NOBODY_UID);
  try {
    action();
  } finally {
    process.seteuid!(0);
  }
}

function runWhileReadOnly(file: string, action: () => void) {
  const directory = statSync(file).isFile() ? dirname(file) : file;
  chmodSync(file, 0o555);
  try {
    action();
  } finally {
    for (const name of ['.', ...readdirSync(directory)]) chmodSync(join(directory, name), 0o755);
  }
}

/** Creates a workspace with the sample and one step, and closes it. */
async function createClosedWorkspace() {
  const { workspace, module } = await createWorkspaceWith(PACKETS);
  applyStep(workspace, { module, request: CHR });
  workspace.close();
  return { file: workspace.store.file, directory: dirname(workspace.store.file), module };
}

/** Returns the step count of the workspace `file`, as read by a separate process. */
function countStepsInSubprocess(file: string) {
  const script = `const db = require('better-sqlite3')(process.argv[1]);
    console.log(db.prepare('SELECT * FROM steps').all().length + ''); db.close()`;
  return Number(spawnSync(process.execPath, ['-e', script, file], { cwd: ROOT, encoding: 'utf8' }).stdout);
}

describe('a full disk', () => {
  /** Limits the file size to 16 blocks, which causes a partial write as a full disk does. */
  const runWithFileSizeLimit = (...args: string[]) =>
    runProgram('sh', [
      '-c',
      'ulimit -f 16; exec "$@"',
      'sh',
      process.execPath,
      join(ROOT, 'src/main/cli/main.ts'),
      ...args,
    ]);

  it('preserves the previous export and removes the temporary file', () => {
    const output = join(createTestDirectory(), 'out.ll');
    writeFileSync(output, 'earlier');
    const { status, stderr } = runWithFileSizeLimit('optimize', PACKETS, '-o', output);
    expect([status, stderr]).toEqual([1, expect.stringContaining(`${output}: the disk quota or file size limit`)]);
    expect(readFileSync(output, 'utf8')).toBe('earlier');
    expect(readdirSync(dirname(output))).toEqual(['out.ll']);
  });

  it('rejects a step, then accepts it once space is available', async () => {
    const { workspace, module, head: getHead, importStep } = await createWorkspaceWith(PACKETS);
    workspace.store.get('PRAGMA max_page_count = 1');
    expect(() => applyStep(workspace, { module, request: CHR })).toThrow('the disk is full');
    expect(getHead()).toBe(importStep);
    workspace.store.get('PRAGMA max_page_count = 100000');
    expect(applyStep(workspace, { module, request: CHR }).appliedCount).toBeGreaterThan(0);
    expect(listSteps(workspace, { module })).toHaveLength(2);
  });
});

describe('a read-only path', () => {
  it.for(['directory', 'file'] as const)('rejects an export to a read-only %s', (target) => {
    const directory = createTestDirectory();
    const file = join(directory, 'out.ll');
    writeFileSync(file, 'earlier');
    runUnprivileged(directory, () =>
      runWhileReadOnly({ directory, file }[target], () =>
        expect(() => writeOutput(file, 'new')).toThrow('permission is denied'),
      ),
    );
    expect(readFileSync(file, 'utf8')).toBe('earlier');
  });

  it.for(['directory', 'file'] as const)(
    'preserves a workspace with a read-only %s and accepts steps once it is writable',
    async (target) => {
      const { module, ...paths } = await createClosedWorkspace();
      const addStep = () => {
        const workspace = new Workspace(paths.file);
        try {
          applyStep(workspace, { module, request: { passes: ['chain'] } });
        } finally {
          workspace.close();
        }
      };
      runUnprivileged(paths.directory, () => {
        runWhileReadOnly(paths[target], () => expect(addStep).toThrow('the workspace is read-only'));
        addStep();
      });
      expect(listSteps(openWorkspace(paths.file), { module })).toHaveLength(3);
    },
  );
});

describe('a workspace used as an input or output file', () => {
  it('is not read as input, which would drop its locks', async () => {
    const { workspace, module } = await createWorkspaceWith(PACKETS);
    const { file } = workspace.store;
    const errors = [];
    for (const databaseFile of [file, `${file}-wal`, `${file}-shm`]) {
      errors.push(await openFiles(workspace, { paths: [databaseFile] }).catch(String));
    }
    expect(countStepsInSubprocess(file)).toBe(1);
    applyStep(workspace, { module, request: CHR });
    expect(countStepsInSubprocess(file)).toBe(2);
    for (const error of errors) expect(error).toContain('this is a workspace');
  });

  it('is not replaced by an export, open or closed', async () => {
    const { workspace, importStep } = await createWorkspaceWith(PACKETS);
    const { file } = workspace.store;
    const link = join(createTestDirectory(), 'out.ll');
    symlinkSync(file, link);
    for (const path of [file, `${file}-wal`, link]) {
      expect(() => exportModule(workspace, { step: importStep, path })).toThrow('this is a workspace');
    }
    workspace.close();
    expect(() => writeOutput(file, 'new')).toThrow('this is a workspace');
    expect(countStepsInSubprocess(file)).toBe(1);
  });
});

it('stops writing when a newer Hotbench upgrades the open workspace', async () => {
  const { workspace, module } = await createWorkspaceWith(PACKETS);
  new Database(workspace.store.file).exec('PRAGMA user_version = 99').close();
  expect(() => applyStep(workspace, { module, request: CHR })).toThrow('a newer Hotbench');
  expect(listSteps(workspace, { module })).toHaveLength(1);
});
