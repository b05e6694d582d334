import { detachString, type ProfileBuilder } from '../builder.ts';
import { NONE } from '../profile.ts';
import { MalformedProfileError, type ImportContext, type LineImporter, type LineParser } from './importer.ts';

const COST_LINE = /^(?:0x[\da-f]+|[+-]?\d+|[+-]0x[\da-f]+|\*)(?:\s+(?:[+-]?(?:0x[\da-f]+|\d+)|[*.]))*$/i;
const SPECIFICATION = /^(c?ob|[cj]?f[line]|calls|jump|jcnd)=\s*(.*)/s;
const HEADER = /^(version|creator|pid|thread|part|cmd|desc|event|events|positions|summary|totals):\s*(.*)/s;

/** Callgrind's format, of which Cachegrind's is a subset. */
export const CALLGRIND_IMPORTER: LineImporter = {
  name: 'Callgrind',
  detect: (text) => /^events:[ \t]*\S/m.test(text) && /^(fn=|# callgrind format)/m.test(text),
  createParser: (context) => new CallgrindParser(context),
};

class CallgrindParser implements LineParser {
  readonly #builder: ProfileBuilder;
  readonly #warn: ImportContext['warn'];
  readonly #abbreviations = new Map<string, string>();
  #thread = { name: '', threadId: '', processId: '' };
  #threadIndex = NONE;
  #events: number[] = [];
  #positionNames = ['line'];
  #positions = [0];
  #costs: number[] = [];
  #frame = { name: '', library: 0, file: '' };
  #functionFile = '';
  #callee: { name: string; library?: number } = { name: '' };
  #isCall = false;
  #expectsTotals = false;

  constructor({ builder, warn }: ImportContext) {
    this.#builder = builder;
    this.#warn = warn;
  }

  parseLine(rawLine: string): boolean {
    const line = rawLine.trim();
    if (line === '' || line[0] === '#') return true;
    if (this.#threadIndex !== NONE && COST_LINE.test(line)) return this.#parseCosts(line.split(/\s+/));
    const specification = SPECIFICATION.exec(line);
    if (specification) this.#parseSpecification(specification[1], specification[2]);
    const header = specification ? null : HEADER.exec(line);
    if (header) this.#parseHeader(header[1], header[2]);
    return specification !== null || header !== null;
  }

  finish(): void {
    if (this.#expectsTotals) this.#warn('the file ends before its totals, so it is truncated and costs are missing');
  }

  #parseHeader(key: string, value: string): void {
    if (key === 'pid') this.#thread.processId = value;
    else if (key === 'thread') this.#thread.threadId = value;
    else if (key === 'cmd') this.#thread.name = value.split(' ')[0].replace(/^.*\//, '');
    else if (key === 'creator') this.#expectsTotals = value.startsWith('callgrind');
    else if (key === 'totals') this.#expectsTotals = false;
    else if (key === 'positions') this.#positions = (this.#positionNames = value.split(/\s+/)).map(() => 0);
    else if (key === 'events') {
      this.#events = value.split(/\s+/).map((name) => this.#builder.addEvent({ name, unit: 'events' }));
    }
  }

  #parseSpecification(key: string, value: string): void {
    const addLibrary = (): number =>
      this.#builder.addLibrary({ path: this.#expandName('ob', value), addressKind: 'virtual' });
    if (key === 'calls') this.#isCall = true;
    else if (key === 'ob') this.#frame.library = addLibrary();
    else if (key === 'cob') this.#callee.library = addLibrary();
    else if (key === 'fl') this.#frame.file = this.#functionFile = this.#expandName('fl', value);
    else if (key === 'fi' || key === 'fe') this.#frame.file = this.#expandName('fl', value);
    else if (key === 'cfn') this.#callee.name = this.#expandName('fn', value);
    else if (key === 'fn') {
      this.#frame.name = this.#expandName('fn', value);
      this.#frame.file = this.#functionFile;
      this.#threadIndex = this.#builder.addThread(this.#thread);
    } else if (key !== 'jump' && key !== 'jcnd') this.#expandName(key === 'jfn' ? 'fn' : 'fl', value);
  }

  /** `(ID) name` defines an abbreviation, and `(ID)` uses it. Returns '' for an unknown name. */
  #expandName(namespace: string, value: string): string {
    const [, id, definition = value] = (/^\((\d+)\)\s*(.*)/s.exec(value) ?? []) as (string | undefined)[];
    if (id !== undefined && definition !== '') this.#abbreviations.set(namespace + id, detachString(definition));
    const name = id === undefined ? value : this.#abbreviations.get(namespace + id);
    if (name === undefined) throw new MalformedProfileError(`the abbreviation (${id}) is not defined`);
    return name === '???' ? '' : name;
  }

  #parseCosts(fields: string[]): boolean {
    const positionCount = this.#positions.length;
    if (fields.length > positionCount + this.#events.length) {
      throw new MalformedProfileError(`the line has more costs than the ${this.#events.length} declared events`);
    }
    this.#positions = this.#positions.map((previous, column) => parseNumber(fields.at(column) ?? '*', previous));
    const frame = this.#builder.addFrame({
      ...this.#frame,
      address: this.#positions[this.#positionNames.indexOf('instr')],
      line: this.#positions[this.#positionNames.indexOf('line')],
    });
    const callee = this.#isCall ? this.#builder.addFrame({ library: this.#frame.library, ...this.#callee }) : NONE;
    const stack = this.#builder.addStack(NONE, frame);
    fields.slice(positionCount).forEach((field, column) => {
      const cost = (this.#costs[column] = parseNumber(field, this.#costs[column]));
      if (!(cost >= 0 && cost < 2 ** 64)) throw new MalformedProfileError(`the cost "${field}" is not a count`);
      if (callee === NONE) this.#builder.addSample(stack, this.#threadIndex, this.#events[column], cost);
      else this.#builder.addCall(frame, callee, this.#threadIndex, this.#events[column], cost);
    });
    if (this.#isCall) this.#callee = { name: this.#callee.name };
    this.#isCall = false;
    return true;
  }
}

/** `+N`, `-N` and `*` are relative to the `previous` value in the column. */
function parseNumber(field: string, previous = 0): number {
  if (field[0] === '+') return previous + Number(field.slice(1));
  if (field[0] === '-') return previous - Number(field.slice(1));
  return field === '*' ? previous : field === '.' ? 0 : Number(field);
}
