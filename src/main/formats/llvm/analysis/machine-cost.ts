/* Prices of machine operations that all LLVM passes share, counted in x86-64 code from LLVM 22. */

/** In executed instructions. */
export const INSTRUCTION_COSTS = {
  /** A compare and a conditional branch. */
  guard: 2,
  /** A bounds check, a table load and an indirect jump in position-independent code. */
  jumpTable: 6,
  /** A call, a return and a small stack frame. Each argument costs one more. */
  call: 6,
  /** A call and a return alone. */
  framelessCall: 2,
  /** Saving and restoring the callee-saved registers of a function that makes calls. */
  registerSaves: 10,
  /** The jump in a PLT entry. */
  pltJump: 1,
} as const;

/** In stall cycles. */
export const LATENCIES = {
  division: 10,
  failedStoreForwarding: 12,
  lockedInstruction: 18,
  cacheMiss: 200,
  /** The three taken branches of a call through the PLT, and the spills around it. */
  libraryCall: 3,
} as const;

/** Of a vector copy of a record. It assumes that half of the records have a field that was written just before. */
export const RECORD_COPY_STALL_CYCLES = LATENCIES.failedStoreForwarding / 2;

/** The fraction of a branch's minority outcomes that a history-based predictor misses. */
const MINORITY_MISS_RATE = 0.3;

/** Estimates the mispredictions of a branch from its counts alone. Prefer a recorded miss rate where there is one. */
export function estimateMispredictions(executionCount: number, takenProbability: number): number {
  return executionCount * Math.min(takenProbability, 1 - takenProbability) * MINORITY_MISS_RATE;
}
