import type { LlvmModule } from '../module.ts';

export interface TargetInfo {
  /** Empty if the module has no `target triple`. */
  triple: string;
  /** Excludes the x32 ABI, whose pointers have 32 bits. */
  isX64Linux: boolean;
}

export function getTargetInfo({ overlay }: Pick<LlvmModule, 'overlay'>): TargetInfo {
  const triple = overlay.get('target triple')?.split('"')[1] ?? '';
  return { triple, isX64Linux: /^x86_64-.*linux(-gnu|-musl)?$/.test(triple) };
}

/** Whether a function, other than an intrinsic, takes or returns a vector that is wider than an SSE register. */
export function passesWideVectors({ overlay }: Pick<LlvmModule, 'overlay'>): boolean {
  const text = overlay.source.bytes.toString('latin1');
  for (const match of text.matchAll(/<(\d+) x (?:i(\d+)|(float)|(half|bfloat)|double|ptr)>/g)) {
    const [, length, integerBits, float, half] = match;
    if (Number(length) * (Number(integerBits) || (float ? 32 : half ? 16 : 64)) <= 128) continue;
    const line = text.slice(text.lastIndexOf('\n', match.index) + 1, text.indexOf('\n', match.index));
    if (/^(?:declare|define) | (?:call|invoke) /.test(line) && !line.includes('@llvm.')) return true;
  }
  return false;
}
