/** The colour token for each profile match status. */
export const MATCH_STATUS_TONES = { fits: 'good', partial: 'warning', unfit: 'danger' } as const;
