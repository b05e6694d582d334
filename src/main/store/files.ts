import type { InputFile } from '../formats/format.ts';
import type { Store } from './store.ts';

/** Files are stored in chunks because SQLite limits the size of a BLOB and copies it in full on access. */
const CHUNK_BYTES = 4 << 20;

/** 'base' is the unannotated IR, or one translation unit of it, that an LLVM module's profiles are applied to. */
type FileRole = 'code' | 'base';

export function insertFile(store: Store, module: number, { name, bytes }: InputFile, role: FileRole = 'code'): void {
  const sql = 'INSERT INTO files (module, role, name, size) VALUES (?, ?, ?, ?)';
  const file = store.run(sql, module, role, name, bytes.length);
  for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTES) {
    store.run('INSERT INTO chunks VALUES (?, ?, ?)', file, offset, bytes.subarray(offset, offset + CHUNK_BYTES));
  }
}

/** Returns the files in insertion order: the main file, then its sidecar files. */
export function selectFiles(store: Store, module: number, role: FileRole = 'code'): InputFile[] {
  const sql = 'SELECT id, name, size FROM files WHERE module = ? AND role = ? ORDER BY id';
  return store.all<{ id: number; name: string; size: number }>(sql, module, role).map(({ id, name, size }) => {
    const bytes = Buffer.alloc(size);
    for (let offset = 0; offset < size;) {
      const [chunk] = store.selectColumn<Buffer>('SELECT bytes FROM chunks WHERE file = ? AND start = ?', id, offset);
      offset += chunk.copy(bytes, offset);
    }
    return { name, bytes };
  });
}

export function selectFileNames(store: Store, module: number): string[] {
  return store.selectColumn('SELECT name FROM files WHERE module = ? ORDER BY id', module);
}
