import type { Instruction } from '../../../core/ir/instruction.ts';
import {
  HISTOGRAM_WORDS,
  MISS_COUNTS_WORDS,
  readHistogram,
  readMissCounts,
} from '../../../core/profile/probe-table.ts';
import { addSiteProbes, type SiteProbes } from '../../../core/profile/probes.ts';
import { sumCounts } from '../../../core/profile/profile.ts';
import type { LlvmModule } from '../module.ts';
import { setSiteProbes } from '../profile/probes.ts';
import { setWeights } from '../profile/weights.ts';
import { listInstructions, type Probe, type ProbePlan } from './instrument.ts';

const MIN_REPEATED_FRACTION = 0.5;

/** Attaches the results in `table` to `module`, which is the module of `plan` without the probes. */
export function attachProbeResults(module: LlvmModule, plan: ProbePlan, table: BigInt64Array): void {
  const recounts = isWholeWorkload(module, plan, table);
  for (const [name, probes] of plan.probesByFunction) {
    const func = module.load(name);
    const instructions = listInstructions(func);
    const results = new Map<Instruction, SiteProbes>();
    for (const probe of probes) {
      const instruction = instructions[probe.instructionIndex];
      if (!recounts && (probe.kind === 'entries' || probe.kind === 'outcomes')) continue;
      if (probe.kind === 'entries') func.entryCount = Number(table[probe.offset]) || func.entryCount;
      else if (probe.kind === 'outcomes') setOutcomeWeights(module, instruction, table.subarray(probe.offset));
      else results.set(instruction, addSiteProbes(results.get(instruction), readProbe(table, probe), 1));
    }
    for (const [instruction, siteProbes] of results) setSiteProbes(module.metadata, instruction, siteProbes);
    module.save(func);
  }
}

/** False if most hot functions ran far less often than in training, as when the workload caches its own results. */
function isWholeWorkload(module: LlvmModule, plan: ProbePlan, table: BigInt64Array): boolean {
  const ratios = [...plan.probesByFunction].flatMap(([name, probes]) => {
    const counter = probes.find(({ kind }) => kind === 'entries');
    const entryCount = counter ? Number(table[counter.offset]) : 0;
    return entryCount > 0 ? entryCount / (module.getFunctionInfo(name)?.entryCount ?? NaN) : [];
  });
  return ratios.filter((ratio) => ratio >= MIN_REPEATED_FRACTION).length * 2 >= ratios.length;
}

/** A conditional that the probed run never reached keeps its weights. */
function setOutcomeWeights({ metadata }: LlvmModule, conditional: Instruction, counters: BigInt64Array): void {
  const { successors } = conditional.parent;
  const counts =
    conditional.op === 'switch'
      ? Array.from(counters.subarray(0, successors.length), Number)
      : [counters[1], counters[0]].map(Number);
  if (sumCounts(counts) === 0) return;
  setWeights(metadata, conditional, counts);
  if (conditional.op !== 'select') successors.forEach((edge, arm) => (edge.weight = counts[arm]));
}

function readProbe(table: BigInt64Array, { kind, offset }: Probe): SiteProbes {
  const toTable = <Data>(key: string, data: Data | null): Record<string, Data> => (data ? { [key]: data } : {});
  if (kind === 'target' || kind === 'store') return { histograms: {}, misses: {} };
  if (kind === 'branch' || kind === 'select')
    return { histograms: {}, misses: toTable('mispredictions', readMissCounts(table, offset)) };
  if (kind !== 'load') return { histograms: toTable(kind, readHistogram(table, offset)), misses: {} };
  return {
    histograms: {
      ...toTable('stride', readHistogram(table, offset + MISS_COUNTS_WORDS)),
      ...toTable('backwardStride', readHistogram(table, offset + MISS_COUNTS_WORDS + HISTOGRAM_WORDS)),
    },
    misses: toTable('cacheMisses', readMissCounts(table, offset)),
  };
}
