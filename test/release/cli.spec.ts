import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { ROOT } from '../../scripts/lib/paths.js';
import { NOTICES_FILE_NAME } from '../../scripts/lib/notices.ts';
import { checkCorpusOutput, CorpusProgram } from '../support/corpus.ts';
import { setUpTempDirectory, USER_ENVIRONMENT as env } from './environment.ts';

const getTempPath = setUpTempDirectory();
const runCommand = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

/** Both sources use the HEAD commit, without node_modules or build output. */
const SOURCES = {
  'npm pack'() {
    runCommand(getTempPath(), 'git', 'clone', ROOT, 'clone');
    return getTempPath('clone', runCommand(getTempPath('clone'), 'npm', 'pack', '--silent').trim().split('\n').at(-1)!);
  },
  'a git URL': () => `git+${pathToFileURL(ROOT)}#${runCommand(ROOT, 'git', 'rev-parse', 'HEAD').trim()}`,
};

for (const [name, getPackageSpec] of Object.entries(SOURCES)) {
  test(`installs from ${name}, and optimizes SQLite`, () => {
    const prefix = getTempPath(name);
    mkdirSync(prefix);
    runCommand(prefix, 'npm', 'install', '--global', '--prefix', prefix, getPackageSpec());
    const hotbench = join(prefix, 'bin/hotbench');

    const sqlite = new CorpusProgram('sqlite');
    runCommand(prefix, hotbench, 'optimize', sqlite.profiledPath, '-o', 'optimized.ll');
    const optimized = readFileSync(join(prefix, 'optimized.ll'));
    expect(optimized.equals(readFileSync(sqlite.profiledPath))).toBe(false);
    checkCorpusOutput(sqlite, optimized);

    writeFileSync(join(prefix, 'shape.ll'), 'define void @_ZN3geo5Shape4areaEi(i32 %n) {\n  ret void\n}\n');
    expect(runCommand(prefix, hotbench, 'functions', 'shape.ll')).toContain('geo::Shape::area');

    const importArgs = ['import', 'shape.ll', '--workspace', 'work.hotbench'];
    expect(runCommand(prefix, process.execPath, hotbench, ...importArgs)).toContain('shape.ll');
    const hasOldNode = Number(runCommand(prefix, 'node', '-p', 'process.versions.napi')) < 10;
    expect(spawnSync(hotbench, importArgs, { cwd: prefix, env, encoding: 'utf8' })).toMatchObject(
      hasOldNode ? { status: 1, stderr: expect.stringContaining('Node 22.14 or later') } : { status: 0 },
    );

    const notices = readFileSync(join(prefix, 'lib/node_modules/hotbench/out/cli', NOTICES_FILE_NAME), 'utf8');
    for (const name of ['better-sqlite3', 'commander']) expect(notices).toContain(`## ${name} `);
  });
}
