const PAGE_BYTES = 4096;

/**
 * Maps run-time `addresses` in one function to its `instructionAddresses`, for a profile without memory mappings. A
 * binary is loaded at a page boundary, so the bias is the only multiple of the page size that maps every address of
 * one process to an instruction. An address is omitted if there is no such bias, or more than one.
 */
export function inferVirtualAddresses(addresses: number[], instructionAddresses: number[]): Map<number, number> {
  const instructions = new Set(instructionAddresses);
  const span = (instructionAddresses.at(-1) ?? 0) - instructionAddresses[0];
  const clusters: number[][] = [];
  for (const address of addresses.toSorted((a, b) => a - b)) {
    const cluster = clusters.at(-1);
    if (cluster && address - cluster[0] <= span) cluster.push(address);
    else clusters.push([address]);
  }
  return new Map(
    clusters.flatMap((cluster) => {
      const biases = instructionAddresses
        .map((address) => cluster[0] - address)
        .filter((bias) => bias % PAGE_BYTES === 0 && cluster.every((address) => instructions.has(address - bias)));
      return biases.length === 1 ? cluster.map((address) => [address, address - biases[0]] as const) : [];
    }),
  );
}
