import { readFileSync } from 'node:fs';
import type { FunctionProfile } from '../../src/main/core/profile/profile.ts';
import type { BuildSource } from '../../src/main/store/builds.ts';
import type { FunctionStats } from '../../src/shared/api/functions.ts';
import type { RunConfiguration } from '../../src/shared/api/programs.ts';
import type { ProfileMatch } from '../../src/shared/profile-match.ts';
import type { GraphView } from '../../src/shared/graph.ts';
import type { Measurement } from '../../src/shared/measurement.ts';
import type { StepRequest } from '../../src/shared/pass-description.ts';
import type { Remark } from '../../src/shared/remark.ts';
import type { ProfileMatchSummary, ProfileComparison, StoredProfile } from '../../src/shared/profiles.ts';
import type { ToolchainReport } from '../../src/shared/toolchain.ts';

/** Returns the text that version 0.1.0 writes for one of the constants in this file. */
export function readExpectedOutput(fileName: string): string {
  return readFileSync(new URL(`../fixtures/serializers/${fileName}`, import.meta.url), 'utf8');
}

export const REMARKS: Remark[] = [
  {
    pass: 'chr',
    function: 'route',
    kind: 'missed',
    code: 'not-biased',
    reason: 'The bias is "low".',
    value: 0.75,
    threshold: 0.99,
    weight: 2000,
    block: 'if.then',
    blocker: 'call void @log()',
    source: { file: 'packets.c', line: 12, column: 7 },
  },
  { pass: 'prune', function: '', kind: 'applied', code: 'pruned', reason: 'Pruned 2 blocks.', weight: null },
];

export const PROFILE_MATCH: ProfileMatch = {
  status: 'partial',
  matchedFraction: 0.9,
  functions: [
    { name: 'route', status: 'matched', totalCount: 900 },
    { name: 'parse', status: 'mismatched', totalCount: 60 },
    { name: 'main', status: 'mismatched', totalCount: 40 },
  ],
  causes: [{ kind: 'stale', message: 'The source has changed.' }],
};

export const MATCH_SUMMARY: ProfileMatchSummary = {
  status: 'partial',
  matchedFraction: 0.9,
  causes: [{ kind: 'stale', message: 'The source has changed.' }],
  counts: { matched: 1, mismatched: 2, missing: 0 },
};

export const PROFILES: [StoredProfile, StoredProfile] = [
  {
    id: 1,
    module: 3,
    name: 'train',
    createdAt: 1700000000000,
    command: 'program 40',
    note: 'small',
    match: MATCH_SUMMARY,
  },
  { id: 2, module: 3, name: 'test', createdAt: 1700000001000, command: null, note: '', match: null },
];

export const COMPARISON: ProfileComparison = {
  profiles: PROFILES,
  functions: [{ name: '_Z1fv', fractions: [0.5, null], displayName: 'f', signature: 'f()' }],
  branches: [
    {
      name: '_Z1fv',
      block: 'entry',
      counts: [10, 20],
      arm: 'then',
      fractions: [0.9, 0.2],
      displayName: 'f',
      signature: 'f()',
    },
  ],
  calls: [
    {
      name: '_Z1fv',
      block: 'loop',
      counts: [30, 40],
      targets: [{ name: 'g', fractions: [1, 0.25] }],
      displayName: 'f',
      signature: 'f()',
    },
  ],
  speculations: [
    {
      kind: 'guard',
      name: '_Z1fv',
      block: 'slow',
      sourceKey: 'f@0',
      executionCounts: [100, 200],
      failureCounts: [1, 50],
      failureRates: [0.01, 0.25],
      hasRegressed: true,
      displayName: 'f',
      signature: 'f()',
    },
  ],
};

export const MEASUREMENT: Measurement = {
  result: 'faster',
  ratio: 0.9,
  interval: [0.88, 0.92],
  confidence: 0.99,
  metric: 'time',
  roundCount: 2,
  layoutCount: 1,
  exitStatus: 0,
  before: { medianSeconds: 1.5, seconds: [1, 2], codeBytes: 100 },
  after: { medianSeconds: 1.35, seconds: [0.9, 1.8], codeBytes: 120 },
};

export const TOOLCHAIN_REPORT: ToolchainReport = {
  installations: [
    {
      version: '22.1.8',
      major: 22,
      supported: true,
      tools: {
        opt: 'bin/opt',
        'llvm-profdata': 'bin/llvm-profdata',
        clang: 'bin/clang',
        'llvm-link': 'bin/llvm-link',
        'llvm-size': 'bin/llvm-size',
        'llvm-profgen': 'bin/llvm-profgen',
      },
    },
    { version: '14.0.6', major: 14, supported: false, tools: { opt: 'bin/opt-14' } },
  ],
  rustc: { version: '1.90.0', llvmMajor: 20 },
  hints: ['Install clang.'],
};

export const RANKING: FunctionStats[] = [
  { name: '_Z1fv', entryCount: 10, weight: 500, blockCount: 4 },
  { name: 'main', entryCount: null, weight: null, blockCount: 1 },
];

export const GRAPH: GraphView = {
  name: 'f',
  width: 200,
  height: 100,
  blockCount: 1,
  nodes: [
    {
      id: 'loop',
      kind: 'block',
      label: 'loop',
      caption: '×10',
      count: 10,
      hotness: 1,
      estimated: false,
      blocks: ['loop'],
      x: 64,
      y: 56,
      width: 62,
      height: 36,
    },
  ],
  edges: [
    {
      id: 'back edge',
      from: 'loop',
      to: 'loop',
      kind: 'flow',
      count: 9,
      hotness: 0.9,
      probability: 1,
      caption: '',
      isBackEdge: true,
      points: [
        { x: 52, y: 74 },
        { x: 64, y: 38 },
      ],
      captionPosition: { x: 68, y: 82 },
    },
  ],
  clusters: [],
  foldables: [],
};

export const STEP_REQUEST: StepRequest = {
  passes: ['chr', 'simplify'],
  function: 'route',
  blocks: ['entry'],
  settings: { 'chr.bias': 0.9 },
};

export const RUN_CONFIGURATION: RunConfiguration = {
  args: '40',
  linkFlags: '-lm',
  buildFlags: '-g',
  environment: 'LANG=C',
  directory: 'data',
  input: 'input.txt',
};

export const BUILD_SOURCE: BuildSource = { path: 'main.c', directory: 'project', compilerFlags: ['-O2'] };

export const FUNCTION_PROFILE: FunctionProfile = {
  entryCount: 10,
  isCold: false,
  isHot: true,
  cfgHash: 'rlhTi+o6pSi6',
  sites: { arms: { 0: [1, 9] }, values: { 2: { kind: 0, total: 10, values: { '1234567890123456789': 8 } } } },
};
