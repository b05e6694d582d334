import type { Experiment, ProjectSettings } from '../../shared/api/projects.ts';
import type { ArtifactRecipe, BuildResult } from '../../shared/project.ts';
import { requireRow } from './modules.ts';
import {
  decodeArtifactRecipes,
  decodeBuildResult,
  decodePermissions,
  decodeProjectCommands,
  encodeArtifactRecipes,
  encodeBuildResult,
  encodePermissions,
  encodeProjectCommands,
} from './serializers/project.ts';
import type { Store } from './store.ts';

export interface StoredProject extends ProjectSettings {
  id: number;
}

/** A row of `artifacts`. */
export interface StoredArtifact {
  project: number;
  name: string;
  module: number;
}

export interface StoredExperiment extends Experiment {
  recipes: ArtifactRecipe[];
}

interface ProjectRecord {
  id: number;
  directory: string;
  commands: string;
  budget_seconds: number;
  permissions: string;
}

/** Returns the ID of the project in `directory`. */
export function upsertProject(
  store: Store,
  { directory, commands, budgetSeconds, permissions }: ProjectSettings,
): number {
  const sql = `INSERT INTO projects (directory, commands, budget_seconds, permissions) VALUES (?, ?, ?, ?)
    ON CONFLICT (directory) DO UPDATE
    SET commands = excluded.commands, budget_seconds = excluded.budget_seconds, permissions = excluded.permissions
    RETURNING id`;
  return store.selectColumn<number>(
    sql,
    directory,
    encodeProjectCommands(commands),
    budgetSeconds,
    encodePermissions(permissions),
  )[0];
}

export function selectProject(store: Store, id: number): StoredProject {
  const row = store.get<ProjectRecord>('SELECT * FROM projects WHERE id = ?', id);
  return deserializeProject(requireRow(store, `project ${id}`, row));
}

export function selectProjectByDirectory(store: Store, directory: string): StoredProject | undefined {
  const row = store.get<ProjectRecord>('SELECT * FROM projects WHERE directory = ?', directory);
  return row && deserializeProject(row);
}

export function upsertArtifact(store: Store, { project, name, module }: StoredArtifact): void {
  store.run('INSERT OR REPLACE INTO artifacts VALUES (?, ?, ?)', project, name, module);
}

export function selectArtifacts(store: Store, project: number): StoredArtifact[] {
  return store.all('SELECT project, name, module FROM artifacts WHERE project = ? ORDER BY name', project);
}

export function selectArtifactOfModule(store: Store, module: number): StoredArtifact | undefined {
  return store.get('SELECT project, name, module FROM artifacts WHERE module = ?', module);
}

export function insertExperiment(store: Store, project: number, result: BuildResult, recipes: ArtifactRecipe[]): void {
  const sql = 'INSERT INTO experiments (project, created_at, result, recipes) VALUES (?, ?, ?, ?)';
  store.run(sql, project, Date.now(), encodeBuildResult(result), encodeArtifactRecipes(recipes));
}

/** Returns the experiments of `project`, newest first. */
export function selectExperiments(store: Store, project: number): StoredExperiment[] {
  const sql = 'SELECT * FROM experiments WHERE project = ? ORDER BY id DESC';
  return store.all<{ id: number; created_at: number; result: string; recipes: string }>(sql, project).map((row) => ({
    id: row.id,
    createdAt: row.created_at,
    result: decodeBuildResult(row.result),
    recipes: decodeArtifactRecipes(row.recipes),
  }));
}

function deserializeProject(row: ProjectRecord): StoredProject {
  return {
    id: row.id,
    directory: row.directory,
    commands: decodeProjectCommands(row.commands),
    budgetSeconds: row.budget_seconds,
    permissions: decodePermissions(row.permissions),
  };
}
