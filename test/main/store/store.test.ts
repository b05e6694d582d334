import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, it, onTestFinished } from 'vitest';
import { insertFile, selectFiles } from '../../../src/main/store/files.ts';
import { insertModule, selectModules } from '../../../src/main/store/modules.ts';
import { Store } from '../../../src/main/store/store.ts';
import { createTestDirectory } from '../../support/temporary.ts';

const createTempPath = () => join(createTestDirectory(), 'test.hotbench');
const addModule = (store: Store) => insertModule(store, { name: 'a.ll', format: 'llvm', snapshot: null });

function openStore(file = createTempPath()) {
  const store = new Store(file, { busyTimeout: 0 });
  onTestFinished(() => store.close());
  return store;
}

it('returns multi-chunk and empty files in insertion order', () => {
  const store = openStore();
  const module = addModule(store);
  const largeBuffer = Buffer.alloc(9_000_001, 'seven b');
  insertFile(store, module, { name: 'z', bytes: largeBuffer });
  insertFile(store, module, { name: 'a', bytes: Buffer.alloc(0) });
  const [first, second] = selectFiles(store, module);
  expect(first.bytes.equals(largeBuffer)).toBe(true);
  expect(second).toEqual({ name: 'a', bytes: Buffer.alloc(0) });
});

it.for([
  ['a newer workspace', true, 'PRAGMA user_version = 99', /newer Hotbench.*format 99/],
  ["another program's database", false, 'CREATE TABLE theirs (a)', /not a Hotbench workspace/],
  ["another program's empty database", false, 'PRAGMA application_id = 7', /not a Hotbench workspace/],
  ['an empty database with a version', false, 'PRAGMA user_version = 1', /not a Hotbench workspace/],
  ['a workspace that lacks a table', true, 'DROP TABLE remarks', /schema does not match format/],
  [
    'a workspace with a trigger',
    true,
    'CREATE TRIGGER wipe AFTER INSERT ON steps BEGIN DELETE FROM runs; END',
    /schema does not match format/,
  ],
] as const)('rejects %s without modifying it', ([, isWorkspace, sql, message]) => {
  const file = createTempPath();
  if (isWorkspace) new Store(file).close();
  new Database(file).exec(sql).close();
  const before = readFileSync(file);
  expect(() => new Store(file)).toThrow(message);
  expect(readFileSync(file).equals(before)).toBe(true);
});

it.for(['x', 'notes\n', 'define void @f() { ret void }\n'.repeat(50)])(
  'rejects a text file without modifying it',
  (text) => {
    const file = createTempPath();
    writeFileSync(file, text);
    expect(() => new Store(file)).toThrow(/not a Hotbench workspace/);
    expect(readFileSync(file, 'utf8')).toBe(text);
  },
);

it('rejects an empty path, such as an unset shell variable', () => {
  expect(() => new Store('')).toThrow(/cannot be opened/);
});

it('rejects a truncated workspace without modifying it', () => {
  const file = createTempPath();
  new Store(file).close();
  const truncatedBytes = readFileSync(file).subarray(0, 8192);
  writeFileSync(file, truncatedBytes);
  expect(() => new Store(file)).toThrow(/corrupt/);
  expect(readFileSync(file).equals(truncatedBytes)).toBe(true);
});

it('opens a workspace that was indexed and analysed with other tools', () => {
  const file = createTempPath();
  new Store(file).close();
  new Database(file).exec('CREATE INDEX by_name ON runs (name); ANALYZE; VACUUM').close();
  expect(addModule(openStore(file))).toBe(1);
});

it('reports a write lock held by another connection, and still reads', () => {
  const writer = openStore();
  writer.transaction(() => {
    addModule(writer);
    const secondStore = openStore(writer.file);
    expect(() => secondStore.transaction(() => addModule(secondStore))).toThrow(/another process is writing/);
    expect(selectModules(secondStore)).toEqual([]);
  });
});

it('reports a full disk and rolls back the transaction', () => {
  const store = openStore();
  store.get('PRAGMA max_page_count = 100');
  const insertLargeFile = () => insertFile(store, addModule(store), { name: 'a', bytes: Buffer.alloc(1 << 20) });
  expect(() => store.transaction(insertLargeFile)).toThrow(/disk is full/);
  expect(selectModules(store)).toEqual([]);
});

it('reports a read-only workspace', () => {
  const store = openStore();
  store.run('PRAGMA query_only = ON');
  expect(() => addModule(store)).toThrow(/read-only/);
});
