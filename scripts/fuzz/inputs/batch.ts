import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Random } from '../random.ts';
import { runTestCase, type Report } from '../report.ts';
import { exerciseInput } from './exercise.ts';
import { mutateText } from './mutate.ts';
import { READERS, type Reader } from './samples.ts';
import { CheckedWorkspace } from './workspace.ts';

export interface Task {
  seeds: number[];
  tempDirectory: string;
  /** Only readers whose name contains this substring are tested. */
  reader: string;
}

/** Tests one mutated input per seed. Each input is determined by its seed alone. */
export default async function testInputs({ seeds, tempDirectory, reader: readerFilter }: Task): Promise<Report> {
  const report: Report = { events: [], failures: [] };
  const readers = READERS.map((reader) => [reader.weight, reader] as const);
  const directory = mkdtempDisposableSync(join(tempDirectory, 'batch '));
  const workspace = new CheckedWorkspace(join(directory.path, 'fuzz.hotbench'));
  for (const seed of seeds) {
    const random = new Random(seed, 'input');
    const reader = random.pickWeighted(readers);
    if (!reader.name.includes(readerFilter)) continue;
    const files = createMutatedFiles(reader, random);
    const getPath = (name: string): string => join(directory.path, `${seed} ${name}`);
    for (const [name, bytes] of Object.entries(files)) writeFileSync(getPath(name), bytes);
    const paths = {
      ...Object.fromEntries(Object.keys(files).map((name) => [name, getPath(name)])),
      main: getPath('main'),
    };
    const isAccepted = await runTestCase({ seed, files }, report, () => exerciseInput(paths, workspace, random));
    if (isAccepted !== null) report.events.push(`${reader.name}: ${isAccepted ? 'accepted' : 'rejected'}`);
  }
  workspace.close();
  directory.remove();
  return report;
}

function createMutatedFiles(reader: Reader, random: Random): Record<string, Buffer> {
  const mutateTarget = (text: string): string => {
    if (!reader.isGzipped) return mutateText(text, random);
    const compressText = (uncompressed: string): string =>
      gzipSync(Buffer.from(uncompressed, 'latin1')).toString('latin1');
    return random.nextBoolean(0.2) ? compressText(mutateText(text, random)) : mutateText(compressText(text), random);
  };
  return Object.fromEntries(
    Object.entries(reader.createSample(random)).map(([name, text]) => {
      return [name, Buffer.from(name === reader.target ? mutateTarget(text) : text, 'latin1')];
    }),
  );
}
