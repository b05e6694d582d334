import os from 'node:os';
import type { Machine } from '../../../shared/machine.ts';

export function describeMachine(): Machine {
  return {
    processor: os.cpus().at(0)?.model.trim() || 'unknown processor',
    processorCount: os.availableParallelism(),
    memoryBytes: os.totalmem(),
    system: `${os.type()} ${os.release()} (${os.machine()})`,
  };
}
