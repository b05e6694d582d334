/** The machine that ran a benchmark. It holds no host or user name, because reports are shared. */
export interface Machine {
  processor: string;
  /** The number of logical processors available to Hotbench. */
  processorCount: number;
  memoryBytes: number;
  /** The operating system, its release and the architecture. */
  system: string;
}

export function formatMachine({ processor, processorCount, memoryBytes, system }: Machine): string {
  return `${processor} × ${processorCount}, ${(memoryBytes / 2 ** 30).toFixed(1)} GiB, ${system}`;
}
