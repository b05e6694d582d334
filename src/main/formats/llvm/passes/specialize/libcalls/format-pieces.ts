import { getFixedCode, getGeneralCode, getIntegerCode } from './format-numbers.ts';
import type { FormatPiece, PieceCode } from './format-string.ts';
import { NL_LANGINFO } from './glibc.ts';

export const PIECE_DECLARATIONS = [
  NL_LANGINFO,
  'i64 @strlen(ptr)',
  'i32 @llvm.get.rounding()',
  'double @llvm.fabs.f64(double)',
  'i64 @llvm.umax.i64(i64, i64)',
  'void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)',
  'void @llvm.memset.p0.i64(ptr, i8, i64, i1)',
];

export function getPieceCode(piece: FormatPiece, id: number): PieceCode {
  // `sprintf(text, "%s...", text)` is undefined, but glibc appends, and programs rely on that.
  const formatCopy = (source: string): string => `
  call void @llvm.memmove.p0.p0.i64(ptr %output.${id}, ptr ${source}, i64 %length.${id}, i1 false)`;
  switch (piece.kind) {
    case 'literal':
      return {
        key: `${piece.offset}_${piece.length}`,
        argumentType: null,
        measure: `\n  %length.${id} = add i64 0, ${piece.length}`,
        write: `\n  %text.${id} = getelementptr i8, ptr %format, i64 ${piece.offset}${formatCopy(`%text.${id}`)}`,
        ...{ libraryInstructions: 30, inlineInstructions: 3, codeGrowth: 3 },
      };
    case 'character':
      return {
        key: 'c',
        argumentType: 'i32',
        measure: `\n  %length.${id} = add i64 0, 1`,
        write: `\n  %byte.${id} = trunc i32 %value.${id} to i8\n  store i8 %byte.${id}, ptr %output.${id}, align 1`,
        ...{ libraryInstructions: 120, inlineInstructions: 2, codeGrowth: 2 },
      };
    case 'string':
      return {
        key: 's',
        argumentType: 'ptr',
        measure: `
  %is.string.${id} = icmp ne ptr %value.${id}, null
  br i1 %is.string.${id}, label %string.${id}, label %general, LIKELY
string.${id}:
  %length.${id} = call i64 @strlen(ptr %value.${id})`,
        write: formatCopy(`%value.${id}`),
        ...{ libraryInstructions: 220, inlineInstructions: 42, codeGrowth: 11 },
      };
    case 'integer':
      return getIntegerCode(piece, id);
    case 'fixed':
      return getFixedCode(piece, id);
    case 'general':
      return getGeneralCode(piece, id);
  }
}
