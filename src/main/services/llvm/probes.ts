import fs from 'node:fs';
import { attachProbeResults } from '../../formats/llvm/probes/annotate.ts';
import { insertProbes, type ProbeOptions, type ProbePlan } from '../../formats/llvm/probes/instrument.ts';
import type { IrFile } from '../../toolchain/opt.ts';
import { transformIr } from './ir-files.ts';

/** A module with probes, whose runtime adds to the file `tablePath`. */
export interface ProbedModule {
  original: IrFile;
  instrumented: IrFile;
  plan: ProbePlan;
  tablePath: string;
}

/** Inserts probes into the profiled `modules` of one binary, and creates their table. Null if none has a hot site. */
export function prepareProbes(
  modules: readonly IrFile[],
  tablePath: string,
  options: ProbeOptions,
): ProbedModule[] | null {
  let plan: ProbePlan = { probesByFunction: new Map(), tableWordCount: 0 };
  const probedModules = modules.map((original) => {
    const instrumented = transformIr(
      original,
      (module) => void (plan = insertProbes(module, plan.tableWordCount, options)),
    );
    return { original, instrumented, plan, tablePath };
  });
  if (plan.tableWordCount === 0) return null;
  fs.writeFileSync(tablePath, new BigInt64Array(plan.tableWordCount));
  return probedModules;
}

/** Returns the original module with the results of every run of the instrumented one so far. */
export function readProbeResults({ original, plan, tablePath }: ProbedModule): IrFile {
  const table = new BigInt64Array(new Uint8Array(fs.readFileSync(tablePath)).buffer);
  return transformIr(original, (module) => attachProbeResults(module, plan, table));
}
