import fs from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { InputError } from '../core/errors.ts';
import { translateSqliteErrors, NOT_A_WORKSPACE, UNSUPPORTED_NODE_VERSION } from './errors.ts';
import { MIGRATIONS } from './schema.ts';

/** "Hotb", in SQLite's file header. */
const APPLICATION_ID = 0x486f7462;

const MIN_NODE_API_VERSION = 10;
const CHECKPOINT_RETRY_MS = 200;

/** Excludes indexes and statistics: they do not affect query results, so users may add them. */
function readSchemaDefinitions(db: Database.Database): string {
  const sql = `SELECT sql FROM sqlite_schema WHERE type != 'index' AND name NOT GLOB 'sqlite_*' ORDER BY name`;
  return db.prepare(sql).pluck().all().join(';');
}

/** An open workspace file. The queries are in the sibling source files, one for each table. */
export class Store {
  readonly file: string;
  readonly #db: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();
  #dataVersion: unknown;
  /** Set while committed data remains in the -wal file only. */
  #checkpointTimer: NodeJS.Timeout | undefined;

  /** Creates `file` if it does not exist, and migrates it to the current schema version. */
  constructor(file: string, { busyTimeout = 5000 } = {}) {
    this.file = file;
    // On an older Node-API version, loading better-sqlite3 crashes the process.
    if (Number(process.versions.napi) < MIN_NODE_API_VERSION) throw new InputError(UNSUPPORTED_NODE_VERSION);
    // SQLite treats a one-byte file as an empty database and would overwrite it.
    if (fs.existsSync(file) && fs.statSync(file).size === 1) throw new InputError({ file, ...NOT_A_WORKSPACE });
    // Resolve the path: SQLite opens a temporary database for an empty name or `:memory:`.
    this.#db = translateSqliteErrors(file, () => new Database(path.resolve(file), { timeout: busyTimeout }));
    try {
      translateSqliteErrors(file, () => this.#prepareFile());
      this.pollExternalChanges();
      // A process may have been killed between its commit and its checkpoint.
      this.#checkpoint();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#withStatement(sql, (statement) => statement.all(...parameters) as Row[]);
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.#withStatement(sql, (statement) => statement.get(...parameters) as Row | undefined);
  }

  /** Returns the first column of each row. */
  selectColumn<Value>(sql: string, ...parameters: unknown[]): Value[] {
    return this.#withStatement(sql, (statement) => statement.pluck().all(...parameters) as Value[]);
  }

  /** Returns the ID of the inserted row, if any. */
  run(sql: string, ...parameters: unknown[]): number {
    const rowId = this.#withStatement(sql, (statement) => Number(statement.run(...parameters).lastInsertRowid));
    this.#checkpoint();
    return rowId;
  }

  /** Runs `operation` atomically in an immediate transaction. */
  transaction<T>(operation: () => T): T {
    const runChecked = (): T => {
      // A newer Hotbench may have migrated the file since it was opened.
      this.#readSupportedVersion();
      return operation();
    };
    const result = translateSqliteErrors(this.file, () => this.#db.transaction(runChecked).immediate());
    this.#checkpoint();
    return result;
  }

  /** Writes a snapshot of the database to the new file `destination`. Errors name `displayName`. */
  copyTo(destination: string, displayName: string): void {
    translateSqliteErrors(displayName, () => this.#db.prepare('VACUUM INTO ?').run(destination));
  }

  /** Whether another connection has written to the file since the previous call. */
  pollExternalChanges(): boolean {
    const previousVersion = this.#dataVersion;
    [this.#dataVersion] = this.selectColumn('PRAGMA data_version');
    return this.#dataVersion !== previousVersion;
  }

  close(): void {
    if (this.#checkpointTimer) this.#checkpoint('FULL');
    clearTimeout(this.#checkpointTimer);
    this.#checkpointTimer = undefined;
    this.#db.close();
  }

  /** Moves committed data into the main file, so that a copy of that file alone is complete. `FULL` waits for readers. */
  #checkpoint(mode: 'PASSIVE' | 'FULL' = 'PASSIVE'): void {
    if (this.#db.inTransaction) return;
    clearTimeout(this.#checkpointTimer);
    this.#checkpointTimer = undefined;
    try {
      const [result] = this.#db.pragma(`wal_checkpoint(${mode})`) as Record<'busy' | 'log' | 'checkpointed', number>[];
      if (!result.busy && result.checkpointed === result.log) return;
    } catch (error) {
      // The commit is durable in the -wal file, so a full disk must not report it as failed.
      if (!(error instanceof Database.SqliteError)) throw error;
    }
    this.#checkpointTimer = setTimeout(() => this.#checkpoint(), CHECKPOINT_RETRY_MS).unref();
  }

  #withStatement<T>(sql: string, operation: (statement: Database.Statement) => T): T {
    return translateSqliteErrors(this.file, () => {
      const statement = this.#statements.get(sql) ?? this.#db.prepare(sql);
      this.#statements.set(sql, statement);
      return operation(statement);
    });
  }

  #prepareFile(): void {
    // Read in one transaction, because another process may be creating or migrating the file.
    const version = this.#db.transaction(() => this.#checkSchema(this.#readSupportedVersion()))();
    this.#db.pragma('journal_mode = WAL');
    this.#db.pragma('synchronous = FULL');
    this.#db.pragma('foreign_keys = ON');
    this.#db.pragma('trusted_schema = OFF');
    if (version === MIGRATIONS.length) return;
    this.transaction(() => {
      // Read the version again under the write lock: another process may have migrated the file already.
      for (const migration of MIGRATIONS.slice(this.#readSupportedVersion())) this.#db.exec(migration);
      this.#db.pragma(`application_id = ${APPLICATION_ID}`);
      this.#db.pragma(`user_version = ${MIGRATIONS.length}`);
    });
  }

  /** Rejects a modified schema: views and triggers are executable, and a workspace file is untrusted input. */
  #checkSchema(version: number): number {
    const referenceDb = new Database(':memory:').exec(MIGRATIONS.slice(0, version).join(';'));
    const matchesReference = readSchemaDefinitions(this.#db) === readSchemaDefinitions(referenceDb);
    referenceDb.close();
    if (matchesReference) return version;
    throw new InputError({
      file: this.file,
      cause: `the workspace's schema does not match format ${version}, so another program has modified it`,
      hint: 'Restore it from a backup, or create a new one.',
    });
  }

  #readSupportedVersion(): number {
    const [{ application, version, tables }] = this.all<{ application: number; version: number; tables: number }>(
      `SELECT application_id AS application, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version`,
    );
    const isEmptyDatabase = application === 0 && version === 0 && tables === 0;
    if (application !== APPLICATION_ID && !isEmptyDatabase)
      throw new InputError({ file: this.file, ...NOT_A_WORKSPACE });
    if (version <= MIGRATIONS.length) return version;
    throw new InputError({
      file: this.file,
      cause: `a newer Hotbench wrote this workspace in format ${version}, and this version reads up to ${MIGRATIONS.length}`,
      hint: 'Update Hotbench. The workspace was not modified.',
    });
  }
}
