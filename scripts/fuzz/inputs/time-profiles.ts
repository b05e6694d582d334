import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Function, Line, Location, Mapping, Profile, Sample, StringTable, ValueType } from 'pprof-format';
import { withTempDirectorySync } from '../../lib/llvm.ts';

// Every profile has the same stacks, with different weights in its other events: main 1, main;parse 3, main;emit 6.

const PERF_SCRIPT = `# cmdline : perf record -g ./app
my app 7/7 [001] 10.000001:          1 cycles:u:
\t            1010 main+0x10 (/missing/app)

my app 7/7 [001] 10.000002:          3 cycles:u:
\t            1104 next+0x4 (inlined)
\t            1104 parse+0x4 (/missing/app)
\t            1020 main+0x20 (/missing/app)

worker 7/8 [000] 10.000003:          6 cycles:u:
\t            2208 emit+0x8 (/missing/lib (x86)/libemit.so)
\t            1030 main+0x30 (/missing/app)

other 9/9 [000] 10.000004:         50 page-faults:      7f0000002208 emit+0x8 (/missing/lib (x86)/libemit.so)
`;

const CALLGRIND = `# callgrind format
positions: instr line
events: Ir Bcm
ob=(1) /missing/app
fl=(1) app.c
fn=(1) main
0x1010 5 1
cfn=(2) parse
calls=1 0x1100 20
+16 +1 3 2
cob=(2) /missing/libemit.so
cfi=(2) emit.c
cfn=(3) emit
calls=2 0x2200 9
+16 * 6
fn=(2)
0x1100 20 2 2
jcnd=1/2 +4 *
* *
fi=(3) next.h
+4 -18 1
ob=(2)
fl=(2)
fn=(3)
0x2208 9 6
totals: 10 2
`;

const NAMES = ['main', 'parse', 'emit'];
const WEIGHTS = [1, 3, 6];
const PREFIXES = [null, 0, 0];
const SAMPLED_STACKS = WEIGHTS.flatMap((weight, stack) => Array<number>(weight).fill(stack));

function createPprof(): string {
  const stringTable = new StringTable();
  const createType = (type: string, unit: string): ValueType =>
    new ValueType({ type: stringTable.dedup(type), unit: stringTable.dedup(unit) });
  const profile = new Profile({
    stringTable,
    timeNanos: 1,
    sampleType: [createType('objects', 'count'), createType('space', 'bytes')],
    mapping: [new Mapping({ id: 5, memoryStart: 0x400000, filename: stringTable.dedup('/missing/app') })],
    function: NAMES.map((name, index) => new Function({ id: 10 + index, name: stringTable.dedup(name) })),
    location: NAMES.map((_, index) => {
      const line = [new Line({ functionId: 10 + index, line: 4 })];
      return new Location({ id: 20 + index, mappingId: 5, address: 0x401000 + index, line });
    }),
    sample: WEIGHTS.map(
      (weight, index) => new Sample({ locationId: index ? [20 + index, 20] : [20], value: [9, weight] }),
    ),
  });
  return Buffer.from(profile.encode()).toString('latin1');
}

const CPU_PROFILE = {
  nodes: ['(root)', ...NAMES].map((functionName, index) => ({
    id: index + 1,
    callFrame: { functionName, url: 'app.js', lineNumber: index },
    children: [[2], [3, 4], [], []][index],
  })),
  samples: SAMPLED_STACKS.map((stack) => stack + 2),
  timeDeltas: SAMPLED_STACKS.map(() => 100),
};

const PROCESSED_PROFILE = {
  meta: { preprocessedProfileVersion: 49 },
  libs: [],
  threads: [
    {
      name: 'app',
      tid: '7',
      pid: '7',
      samples: { stack: [0, 1, 2, null], weight: [...WEIGHTS, 1] },
      stackTable: { prefix: PREFIXES, frame: [0, 1, 2] },
      frameTable: { func: [0, 1, 2], address: [-1, -1, -1] },
      funcTable: { name: [0, 1, 2], resource: [-1, -1, -1] },
      stringArray: NAMES,
    },
  ],
};

const GECKO_THREAD = {
  name: 'GeckoMain',
  samples: { schema: { time: 0, stack: 1 }, data: SAMPLED_STACKS.map((stack, time) => [time, stack]) },
  stackTable: { schema: { prefix: 0, frame: 1 }, data: PREFIXES.map((prefix, frame) => [prefix, frame]) },
  frameTable: { schema: { location: 0 }, data: [[0], [1], [2]] },
  stringTable: ['main', 'parse (https://localhost:8000/app.js:3:9)', 'emit'],
};

let cachedPerfData: string | undefined;

/** Records a short run, so it differs between campaigns. Where perf cannot record, returns only the signature. */
export function getPerfData(): string {
  const command = ['sh', '-c', 'i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done'];
  const args = ['record', '--no-buildid-cache', '-e', 'cpu-clock:u', '-g', ...command];
  return (cachedPerfData ??= withTempDirectorySync((cwd) =>
    spawnSync('perf', args, { cwd }).status === 0 ? readFileSync(join(cwd, 'perf.data'), 'latin1') : 'PERFILE2',
  ));
}

/** One profile of each format, as Latin-1 strings. */
export const TIME_PROFILES: Record<string, string> = {
  'perf script': PERF_SCRIPT,
  'collapsed stacks': 'main;emit 2\nmain 1\nmain;parse 3\nmain;emit 4\n',
  Callgrind: CALLGRIND,
  pprof: createPprof(),
  cpuprofile: JSON.stringify(CPU_PROFILE),
  samply: JSON.stringify(PROCESSED_PROFILE),
  Gecko: JSON.stringify({ meta: { version: 27 }, threads: [], processes: [{ threads: [GECKO_THREAD] }] }),
};
