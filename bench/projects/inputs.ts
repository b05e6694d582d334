import fs from 'node:fs';
import path from 'node:path';
import { Random } from '../../scripts/fuzz/random.ts';

export type Workload = 'train' | 'test';

/** These directories are installed with g++ and have no content in common. */
const HEADER_DIRECTORIES: Record<Workload, string> = { train: '/usr/include/c++', test: '/usr/include/linux' };
const RECORD_COUNT = 100_000;
const SAT_VARIABLE_COUNT = 190;

interface LogRecord {
  id: number;
  user: string;
  status: number;
  bytes: number;
  price: number;
  address: string;
  tags: string[];
  note: string;
}

/** Writes the seeded input files of `workload`. `fraction` shortens all but the SAT problems. */
export function writeInputs(directory: string, workload: Workload, fraction = 1): void {
  const random = new Random(1, workload);
  const records = generateRecords(random).slice(0, RECORD_COUNT * fraction);
  const headers = readHeaders(HEADER_DIRECTORIES[workload]);
  const files = {
    'source.txt': headers.subarray(0, 5_000_000 * fraction),
    'source.cpp': headers.subarray(0, 1_500_000 * fraction),
    'records.json': JSON.stringify(records.slice(0, 30_000 * fraction)),
    'access.log': records
      .map(
        ({ address, user, status, bytes, price, note }) => `${[address, user, status, bytes, price, note].join(' ')}\n`,
      )
      .join(''),
    'records.xml': `<records>\n${records.map(formatXmlRecord).join('')}</records>\n`,
    'records.md': records
      .map(
        ({ address, user, price, tags, note }) =>
          `## ${user}\n\n${note}, *${price}* at [${user}](http://${address}/).\n\n- ${tags.join('\n- ')}\n\n`,
      )
      .join(''),
    'records.yaml': records
      .slice(0, 6000)
      .map(
        ({ user, status, tags, note }) =>
          `- user: ${user}\n  status: ${status}\n  tags: [${tags.join(', ')}]\n  note: "${note}"\n`,
      )
      .join(''),
    ...Object.fromEntries([0, 1, 2, 3].map((index) => [`random${index}.cnf`, generateSatProblem(random)])),
  };
  fs.mkdirSync(directory, { recursive: true });
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(directory, name), content);
}

function generateRecords(random: Random): LogRecord[] {
  const syllables = [...'bcdfghklmnprstvz'].flatMap((onset) =>
    ['a', 'e', 'i', 'o', 'u', 'er', 'an'].map((rime) => onset + rime),
  );
  const words = Array.from({ length: 4000 }, () =>
    random.generateArray(1, 4, () => random.pickItem(syllables)).join(''),
  );
  // A log-uniform rank approximates Zipf's law.
  const pickWord = (): string => words[Math.floor(words.length ** random.nextFloat()) - 1];
  return Array.from({ length: RECORD_COUNT }, (_, id) => ({
    id,
    user: pickWord(),
    status: random.pickWeighted([
      [8, 200],
      [1, 301],
      [1, 404],
      [1, 500],
    ]),
    bytes: Math.floor(-4000 * Math.log(random.nextFloat())),
    price: random.nextInt(0, 50_000) / 100,
    address: random.generateArray(4, 4, () => random.nextInt(0, 255)).join('.'),
    tags: random.generateArray(0, 5, pickWord),
    note: random.generateArray(2, 14, pickWord).join(' '),
  }));
}

function formatXmlRecord({ id, status, user, price, tags, note }: LogRecord): string {
  const tagElements = tags.map((tag) => `<tag name='${tag}'/>`).join('');
  return `<record id="${id}" status="${status}"><user>${user}</user><price>${price}</price>${tagElements}<note>${note} &amp;</note></record>\n`;
}

/** Random 3-SAT at 4.5 clauses a variable, slightly above the satisfiability threshold. */
function generateSatProblem(random: Random): string {
  const clauses = Array.from({ length: SAT_VARIABLE_COUNT * 4.5 }, () => {
    const variables = new Set<number>();
    while (variables.size < 3) variables.add(random.nextInt(1, SAT_VARIABLE_COUNT));
    return `${Array.from(variables, (variable) => variable * random.pickItem([1, -1])).join(' ')} 0\n`;
  });
  return `p cnf ${SAT_VARIABLE_COUNT} ${clauses.length}\n${clauses.join('')}`;
}

function readHeaders(directory: string): Buffer {
  const entries = fs.readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const files = entries.map(({ parentPath, name }) => path.join(parentPath, name)).sort();
  return Buffer.concat(files.map((file) => fs.readFileSync(file)));
}
