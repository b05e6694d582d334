export const CHANNELS = { call: 'hotbench:call', drop: 'hotbench:drop', event: 'hotbench:event:' } as const;
