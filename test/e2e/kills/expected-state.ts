import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { ROOT } from '../../../scripts/lib/paths.js';
import { openModule } from '../../../src/main/formats/registry.ts';
import type { Module } from '../../../src/main/core/ir/module.ts';
import { applyStep } from '../../../src/main/workbench/history/apply-step.ts';
import { listSteps } from '../../../src/main/workbench/history/steps.ts';
import { listModules } from '../../../src/main/workbench/import/modules.ts';
import { optimizeModule } from '../../../src/main/services/optimize.ts';
import { Workspace } from '../../../src/main/workbench/workspace.ts';

/** The steps applied to every module, in order, until the kill. */
export const REQUESTS = ['chr', 'chain', 'outline', 'simplify'].map((pass) => ({ passes: [pass] }));

/** Comment lines are cheap to parse, and lengthen each write so that a kill can interrupt it. */
const PADDING = `; ${'-'.repeat(997)}\n`.repeat(3000);
const CODE = readFileSync(join(ROOT, 'resources/samples/packets.ll'), 'utf8') + PADDING;

/** Builds differ only in their first line, which `computeDigest` excludes. */
const createBuild = (buildNumber: number) => Buffer.from(`; build ${buildNumber}\n${CODE}`);

function computeDigest(chunks: Iterable<Uint8Array>) {
  const bytes = Buffer.concat([...chunks]);
  return createHash('sha1')
    .update(bytes.subarray(bytes.indexOf('\n')))
    .digest('hex');
}

/** Computes the expected digest and remark count after each step, without a workspace. */
function computeExpectedSteps(imported: Module) {
  return [{ after: imported, remarks: [] }, ...optimizeModule(imported, { steps: REQUESTS }).steps].map(
    ({ after, remarks }) => ({
      digest: computeDigest(after.write()),
      remarks: remarks.length,
    }),
  );
}

/** Creates a workspace, and records the operations that the target process has reported as committed to it. */
export class ExpectedState {
  readonly directory: string;
  readonly input: string;
  readonly workspace: string;
  readonly #expected = computeExpectedSteps(openModule({ name: 'input.ll', bytes: createBuild(0) }, {}));
  /** Maps each module ID to its minimum number of steps, excluding the import. */
  readonly #stepCounts = new Map<number, number>();
  readonly #exports = new Map<string, { stepCount: number; isComplete: boolean }>();
  #buildCount = 0;

  constructor(directory: string) {
    this.directory = directory;
    this.input = join(directory, 'input.ll');
    this.workspace = join(directory, 'work.hotbench');
    rmSync(directory, { recursive: true, force: true });
    mkdirSync(directory, { recursive: true });
    this.writeNewBuild();
  }

  /** Writes a new build to `input`, on which `import --replay` repeats the steps of the latest module. */
  writeNewBuild() {
    writeFileSync(this.input, createBuild(this.#buildCount++));
  }

  /** Applies the remaining `REQUESTS` to the latest module, if any. */
  completeSteps() {
    if (this.#stepCounts.size === 0) return;
    const module = Math.max(...this.#stepCounts.keys());
    const workspace = new Workspace(this.workspace);
    for (const request of REQUESTS.slice(this.#stepCounts.get(module))) applyStep(workspace, { module, request });
    workspace.close();
    this.recordCommit(module, REQUESTS.length);
  }

  recordCommit(module: number, stepCount: number) {
    this.#stepCounts.set(module, stepCount);
  }

  /** Calls `write` to export a module after `stepCount` steps, and records the expected file. */
  async export(stepCount: number, write: (file: string) => Promise<unknown>) {
    const file = join(this.directory, `export-${this.#exports.size}.ll`);
    const entry = { stepCount, isComplete: false };
    this.#exports.set(file, entry);
    await write(file);
    entry.isComplete = true;
  }

  /** Asserts that no data is lost or partially written. Returns which operations the kill visibly interrupted. */
  verifyFiles() {
    const tempFiles = readdirSync(this.directory).filter((name) => name.startsWith('.hotbench-'));
    const interrupted = { export: tempFiles.length > 0, transaction: hasUncommittedFrame(`${this.workspace}-wal`) };
    this.#verifyWorkspace();
    for (const [file, { stepCount, isComplete }] of this.#exports) {
      if (isComplete || existsSync(file))
        expect(computeDigest([readFileSync(file)]), file).toBe(this.#expected[stepCount].digest);
      rmSync(file, { force: true });
    }
    this.#exports.clear();
    for (const tempFile of tempFiles) rmSync(join(this.directory, tempFile));
    return interrupted;
  }

  #verifyWorkspace() {
    const workspace = new Workspace(this.workspace);
    try {
      expect(workspace.store.selectColumn('PRAGMA integrity_check')).toEqual(['ok']);
      expect(workspace.store.all('PRAGMA foreign_key_check')).toEqual([]);
      const modules = listModules(workspace);
      expect(modules.map(({ id }) => id)).toEqual(expect.arrayContaining([...this.#stepCounts.keys()]));
      for (const { id: module, head, profileId } of modules) {
        const steps = listSteps(workspace, { module });
        expect(steps.length).toBeGreaterThan(this.#stepCounts.get(module) ?? 0);
        expect({ head, run: profileId }).toEqual({ head: steps.at(-1)!.id, run: expect.any(Number) });
        const actual = steps.map(({ id, appliedCount, missedCount }) => ({
          digest: computeDigest(workspace.getRevision(id).write()),
          remarks: appliedCount + missedCount,
        }));
        expect(actual).toEqual(this.#expected.slice(0, steps.length));
        // A step that was committed but never reported must also persist from now on.
        this.recordCommit(module, steps.length - 1);
      }
    } finally {
      workspace.close();
    }
  }
}

/** Whether the last valid WAL frame in `file` is not a commit frame: https://sqlite.org/fileformat.html#walformat */
function hasUncommittedFrame(file: string) {
  const log = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  let uncommitted = false;
  for (let frame = 32; frame + 24 <= log.length; frame += 24 + log.readUInt32BE(8)) {
    if (log.readBigUInt64BE(frame + 8) !== log.readBigUInt64BE(16)) break;
    uncommitted = log.readUInt32BE(frame + 4) === 0;
  }
  return uncommitted;
}
