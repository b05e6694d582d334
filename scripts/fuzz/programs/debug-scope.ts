import type { ModuleBuilder } from './module-builder.ts';

interface DebugLocation {
  location: string;
  variable: string;
  slot: string;
}

/** The debug information of one function. */
export class DebugScope {
  readonly subprogram: string;
  readonly #moduleBuilder: ModuleBuilder;
  /** One of the locations is in an inlined subprogram. */
  readonly #locations: DebugLocation[];

  constructor(moduleBuilder: ModuleBuilder, name: string) {
    const addSubprogram = (sourceName: string): string =>
      moduleBuilder.addMetadata(
        `distinct !DISubprogram(name: "${sourceName}", scope: !1, file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)`,
      );
    const addLocation = (scope: string, inlinedAt = ''): DebugLocation => {
      const addLocalVariable = (sourceName: string): string =>
        moduleBuilder.addMetadata(
          `!DILocalVariable(name: "${sourceName}", scope: ${scope}, file: !1, line: 2, type: !2)`,
        );
      const location = moduleBuilder.addMetadata(
        `!DILocation(line: ${moduleBuilder.nodes.length}, scope: ${scope}${inlinedAt})`,
      );
      return { location, variable: addLocalVariable('v'), slot: addLocalVariable('slot') };
    };
    this.#moduleBuilder = moduleBuilder;
    this.subprogram = addSubprogram(name);
    const outer = addLocation(this.subprogram);
    const block = moduleBuilder.addMetadata(`distinct !DILexicalBlock(scope: ${this.subprogram}, file: !1, line: 2)`);
    this.#locations = [
      outer,
      addLocation(block),
      addLocation(addSubprogram(`${name}_inlined`), `, inlinedAt: ${outer.location}`),
    ];
  }

  formatAttachment(): string {
    return `, !dbg ${this.#moduleBuilder.random.pickItem(this.#locations).location}`;
  }

  /** Formats a debug record or intrinsic call that binds a variable to the value or address `operand`. */
  formatDebugRecord(kind: 'value' | 'declare', operand: string): string {
    const { location, variable, slot } = this.#moduleBuilder.random.pickItem(this.#locations);
    const parts = [operand, kind === 'value' ? variable : slot, '!DIExpression()'];
    if (this.#moduleBuilder.debugForm === 'records') return `    #dbg_${kind}(${parts.join(', ')}, ${location})`;
    return `  call void @llvm.dbg.${kind}(${parts.map((part) => `metadata ${part}`).join(', ')}), !dbg ${location}`;
  }
}
