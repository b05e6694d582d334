import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Input } from '../../../shared/api/index.ts';
import type { Listing, SourceView } from '../../../shared/api/navigation.ts';
import { assertDefined } from '../../core/errors.ts';
import { buildListing } from '../../core/view/listing.ts';
import { collectSourceLines, type SourceFileLines } from '../../core/view/source-lines.ts';
import { selectStepsThroughStep } from '../../store/steps.ts';
import { isRegularFile } from '../../platform/files.ts';
import { readSourceFile } from '../../services/source-files.ts';
import type { Workspace } from '../workspace.ts';

export function getFunctionListing(workspace: Workspace, { step, name }: Input<'getFunctionListing'>): Listing | null {
  const func = workspace.getFunctionWithCounts(step, name);
  return func && buildListing(workspace.getRevision(step), func);
}

/** Reads only a file that the function's debug info references, and only for display. */
export function getFunctionSource(workspace: Workspace, input: Input<'getFunctionSource'>): SourceView | null {
  const { step, name, locatedPaths } = input;
  const module = workspace.getRevision(step);
  const [importStep] = selectStepsThroughStep(workspace.store, step);
  const linesByFile = getSourceLines(workspace, step, name);
  const files = [...linesByFile.keys()];
  const file = files.find((candidate) => candidate === input.file) ?? files.at(0);
  if (file === undefined) return null;
  const expectedPath = path.resolve(path.dirname(module.fileName), file);
  const existingPath = listCandidatePaths(file, locatedPaths)
    .concat(expectedPath, listCandidatePaths(file, [module.fileName]))
    .find(isRegularFile);
  const { lines: currentLines, md5 } = assertDefined(linesByFile.get(file), 'lines of a source file');
  // A step may eliminate a line's hot copy and retain only a cold one, so counts come from the imported code.
  const importedLines = new Map(
    getSourceLines(workspace, importStep.id, name)
      .get(file)
      ?.lines.map((entry) => [entry.line, entry]),
  );
  const lines = currentLines.map((entry) => ({ ...(importedLines.get(entry.line) ?? entry), blocks: entry.blocks }));
  if (existingPath === undefined) return { files, file, path: expectedPath, text: null, isEdited: false, lines };
  const { bytes, text } = readSourceFile(existingPath);
  const isEdited =
    md5 === null ? fs.statSync(existingPath).mtimeMs > importStep.createdAt : !hasDigest(bytes, text, md5);
  return { files, file, path: existingPath, text, isEdited, lines: isEdited ? [] : lines };
}

function getSourceLines(workspace: Workspace, step: number, name: string): Map<string, SourceFileLines> {
  return workspace.getOrCompute(step, ['source', name], () => {
    const func = workspace.getFunctionWithCounts(step, name);
    return func ? collectSourceLines(workspace.getRevision(step), func) : new Map();
  });
}

/** Another encoding or line ending moves no line, so it does not count as an edit. */
function hasDigest(bytes: Buffer, text: string, md5: string): boolean {
  const variants = [bytes, text, ...['\n', '\r\n'].map((lineEnding) => text.replace(/\r?\n/g, lineEnding))];
  return variants.some((content) => hash('md5', content) === md5);
}

/** The source tree may have moved, so each suffix of `file` is resolved next to each of `referencePaths`. */
function listCandidatePaths(file: string, referencePaths: string[]): string[] {
  const parts = file.split(/[\\/]/);
  return referencePaths.flatMap((referencePath) =>
    parts.map((_, startIndex) => path.join(path.dirname(referencePath), parts.slice(startIndex).join('/'))),
  );
}
