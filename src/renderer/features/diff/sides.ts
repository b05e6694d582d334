export const SIDES = { before: 'Before', overlay: 'Overlay', after: 'After', beside: 'Side by side' };

export type Side = keyof typeof SIDES;
