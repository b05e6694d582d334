import type { FunctionAnnotation } from '../../../shared/assembly.ts';
import type { LineReader } from '../../services/assembly/source-text.ts';

/** The output of `annotate --json`. */
export function serializeAnnotation(annotation: FunctionAnnotation, readLine: LineReader): object {
  return {
    name: annotation.name,
    event: annotation.event.name,
    unit: annotation.event.unit,
    profileTotal: annotation.profileWeight,
    self: annotation.selfWeight,
    inlined: annotation.inlinedWeight,
    lines: annotation.lines.map(({ file, line, self, total }) => {
      return { file, line, self, total, text: readLine({ file, line }) };
    }),
    symbols: annotation.symbols.map(({ name, binary, isInlinedCopy, weight, instructions }) => ({
      name,
      binary,
      inlined: isInlinedCopy,
      self: weight,
      instructions: instructions.map((instruction) => ({
        address: `0x${instruction.address?.toString(16)}`,
        label: instruction.label,
        text: instruction.text,
        self: instruction.weight,
        frames: instruction.frames.map(({ name: function_, file, line, column }) => {
          return { function: function_, file, line, column };
        }),
      })),
    })),
  };
}
