/**
 * Entry N migrates a workspace from version N to N + 1. Never edit a released entry.
 *
 * AUTOINCREMENT prevents ID reuse. A module's steps form a tree, in which a step's ID exceeds its parent's.
 * Every leaf is the tip of a branch, and a module's head is on the path from the root to the tip of its branch.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE modules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    format TEXT NOT NULL,
    snapshot TEXT,
    head INTEGER REFERENCES steps DEFERRABLE INITIALLY DEFERRED,
    run INTEGER REFERENCES runs ON DELETE SET NULL
  ) STRICT;

  CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    module INTEGER NOT NULL REFERENCES modules ON DELETE CASCADE,
    role TEXT NOT NULL,
    name TEXT NOT NULL,
    size INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE chunks (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    start INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (file, start)
  ) STRICT;

  CREATE TABLE builds (
    module INTEGER PRIMARY KEY REFERENCES modules ON DELETE CASCADE,
    digest TEXT NOT NULL,
    source TEXT NOT NULL
  ) STRICT;

  CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    module INTEGER NOT NULL REFERENCES modules ON DELETE CASCADE,
    name TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    command TEXT,
    note TEXT NOT NULL,
    fit_summary TEXT NOT NULL,
    summary TEXT NOT NULL,
    fit TEXT NOT NULL
  ) STRICT;

  CREATE TABLE function_counts (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    function TEXT NOT NULL,
    entry_count REAL,
    weight REAL,
    profile TEXT,
    PRIMARY KEY (run, function)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    module INTEGER NOT NULL REFERENCES modules ON DELETE CASCADE,
    request TEXT,
    run INTEGER,
    created_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX steps_by_module ON steps (module);

  CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    key TEXT NOT NULL,
    function TEXT,
    text TEXT
  ) STRICT;
  CREATE INDEX changes_by_step ON changes (step, function);

  CREATE TABLE remarks (
    id INTEGER PRIMARY KEY,
    step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    function TEXT NOT NULL,
    verdict TEXT NOT NULL,
    remark TEXT NOT NULL
  ) STRICT;
  CREATE INDEX remarks_by_step ON remarks (step, verdict, function);

  CREATE TABLE translations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    function TEXT NOT NULL,
    local_id TEXT NOT NULL,
    made_by INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    retired_by INTEGER REFERENCES steps ON DELETE SET NULL
  ) STRICT;
  CREATE INDEX translations_by_maker ON translations (made_by, function);
  CREATE INDEX translations_by_retirer ON translations (retired_by);

  CREATE TABLE translation_states (
    translation INTEGER NOT NULL REFERENCES translations ON DELETE CASCADE,
    step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    source_key TEXT NOT NULL,
    guards TEXT NOT NULL,
    count REAL,
    next INTEGER,
    block TEXT NOT NULL,
    PRIMARY KEY (translation, step)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX translation_states_by_step ON translation_states (step);

  CREATE TABLE measurements (
    id INTEGER PRIMARY KEY,
    step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    baseline INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    launch TEXT NOT NULL,
    result TEXT NOT NULL
  ) STRICT;
  CREATE INDEX measurements_by_step ON measurements (step);

  CREATE TABLE ui_state (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;
  `,
  `
  CREATE TABLE run_configurations (source_path TEXT PRIMARY KEY, configuration TEXT NOT NULL) STRICT, WITHOUT ROWID;
  INSERT INTO run_configurations SELECT substr(key, length('launch ') + 1), value FROM ui_state WHERE key GLOB 'launch *';
  DELETE FROM ui_state WHERE key GLOB 'launch *';

  ALTER TABLE changes ADD COLUMN origins TEXT;
  UPDATE changes SET origins = origin_rows.text FROM changes AS origin_rows
    WHERE origin_rows.key GLOB 'origins of *' AND changes.step = origin_rows.step
      AND changes.function = substr(origin_rows.key, length('origins of ') + 1);
  DELETE FROM changes WHERE key GLOB 'origins of *';

  ALTER TABLE steps ADD COLUMN parent INTEGER REFERENCES steps DEFERRABLE INITIALLY DEFERRED;
  UPDATE steps SET parent =
    (SELECT max(id) FROM steps AS earlier WHERE earlier.module = steps.module AND earlier.id < steps.id);
  CREATE INDEX steps_by_parent ON steps (parent);

  CREATE TABLE branches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    module INTEGER NOT NULL REFERENCES modules ON DELETE CASCADE,
    name TEXT NOT NULL,
    tip INTEGER NOT NULL REFERENCES steps DEFERRABLE INITIALLY DEFERRED,
    UNIQUE (module, name)
  ) STRICT;
  INSERT INTO branches (module, name, tip) SELECT module, 'main', max(id) FROM steps GROUP BY module;
  ALTER TABLE modules ADD COLUMN branch INTEGER REFERENCES branches DEFERRABLE INITIALLY DEFERRED;
  UPDATE modules SET branch = (SELECT id FROM branches WHERE module = modules.id);

  CREATE TABLE translation_retirements (
    translation INTEGER NOT NULL REFERENCES translations ON DELETE CASCADE,
    step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    PRIMARY KEY (translation, step)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX translation_retirements_by_step ON translation_retirements (step);
  INSERT INTO translation_retirements SELECT id, retired_by FROM translations WHERE retired_by IS NOT NULL;
  DROP INDEX translations_by_retirer;
  ALTER TABLE translations DROP COLUMN retired_by;

  ALTER TABLE runs ADD COLUMN is_sampled INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE runs ADD COLUMN original_fit TEXT NOT NULL DEFAULT 'null';
  UPDATE runs SET original_fit = fit, is_sampled = summary GLOB '*SampleProfile*'
    OR module IN (SELECT id FROM modules WHERE format = 'ion' AND (SELECT count(*) FROM files WHERE module = modules.id) > 1);
  ALTER TABLE function_counts ADD COLUMN original_weight REAL;
  ALTER TABLE function_counts ADD COLUMN is_matched INTEGER NOT NULL DEFAULT 1;
  UPDATE function_counts SET original_weight = weight;

  CREATE TABLE projects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    directory TEXT NOT NULL UNIQUE,
    commands TEXT NOT NULL,
    budget_seconds REAL NOT NULL,
    permissions TEXT NOT NULL
  ) STRICT;

  CREATE TABLE artifacts (
    project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    name TEXT NOT NULL,
    module INTEGER NOT NULL UNIQUE REFERENCES modules ON DELETE CASCADE,
    PRIMARY KEY (project, name)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE experiments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    created_at INTEGER NOT NULL,
    result TEXT NOT NULL,
    recipes TEXT NOT NULL
  ) STRICT;

  CREATE TABLE time_profiles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    revision INTEGER NOT NULL,
    name TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    command TEXT,
    note TEXT NOT NULL,
    summary TEXT NOT NULL,
    samples BLOB NOT NULL
  ) STRICT;

  CREATE TABLE active_time_profiles (
    module INTEGER PRIMARY KEY REFERENCES modules ON DELETE CASCADE,
    time_profile INTEGER NOT NULL REFERENCES time_profiles ON DELETE CASCADE
  ) STRICT;

  CREATE TABLE binaries (build_id TEXT PRIMARY KEY, bytes BLOB NOT NULL) STRICT;
  `,
];
