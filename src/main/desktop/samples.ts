import fs from 'node:fs';
import path from 'node:path';
import { app } from 'electron';
import type { Sample } from '../../shared/api/desktop.ts';
import { toFileError } from '../platform/files.ts';
import { getResourcePath } from './resources.ts';

/** The sample inputs listed on the start screen. */
export const SAMPLES: readonly Sample[] = [
  {
    title: 'LLVM IR',
    description: 'A packet filter in C with its profile: biased branches, an indirect call and cold error paths.',
    paths: [getResourcePath('samples/packets.ll')],
  },
  {
    title: 'SpiderMonkey Ion',
    description: 'JavaScript that prices orders, with cold branches that bail out and can be pruned.',
    paths: [getResourcePath('samples/orders.ion.json.gz')],
  },
  {
    title: 'HHVM regions',
    description: 'Four functions of an imaginary shop, ready to chain. Written from the grammar of the dumps.',
    paths: [getResourcePath('samples/shop.hhvm.txt')],
  },
];

/** A build writes to the project's directory, and the installed resources may be read-only. */
export function copySampleProject(): string {
  const directory = path.join(app.getPath('userData'), 'samples', 'shapes');
  try {
    fs.cpSync(getResourcePath('samples/shapes'), directory, { recursive: true, force: false });
  } catch (error) {
    throw toFileError(error, directory);
  }
  return directory;
}
