import type { Page } from '../../../shared/api/call.ts';

export function getPage<Row>(rows: readonly Row[], { offset, limit }: { offset: number; limit: number }): Page<Row> {
  return { totalCount: rows.length, rows: rows.slice(offset, offset + limit) };
}
