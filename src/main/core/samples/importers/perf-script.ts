import { detachString, type ProfileBuilder } from '../builder.ts';
import { NONE, type SampleEvent } from '../profile.ts';
import type { LineImporter, LineParser } from './importer.ts';
import {
  parseFrameLine,
  parseMapping,
  parseSampleHeader,
  type FrameLine,
  type Mapping,
  type SampleHeader,
} from './perf-script-syntax.ts';

/** Bounds the memory of the cache of parsed lines. */
const MAX_CACHED_CHARACTERS = 16 << 20;
const MIN_KERNEL_ADDRESS = 2 ** 63;
/** What `-F +srcline` prints below a frame. */
const SOURCE_LINE = /^ {2}(?:(\S.*):(\d+)|\S+\[[\da-f]+\])( \(inlined\))?$/;

interface ParsedFrame {
  name: string;
  library: number;
  address: number;
  isInlined: boolean;
  file?: string;
  line?: number;
  /** Indexes in the frame table, by whether the frame is a caller and whether it is inlined. */
  indexes: number[];
}

/** The output of `perf script`: a header for each sample, then its frames, innermost first. */
export const PERF_SCRIPT_IMPORTER: LineImporter = {
  name: 'perf script',

  detect(text) {
    const lines = text.split('\n').map((line) => line.trim());
    return lines.some((line, index) => {
      const header = line.startsWith('#') ? null : parseSampleHeader(line);
      if (!header) return false;
      const frame = parseFrameLine(header.rest) ?? parseFrameLine(lines[index + 1] ?? '');
      return frame !== null && (frame.path !== '' || header.eventName !== '' || /\d\.\d+:/.test(line));
    });
  },

  createParser: ({ builder }) => new PerfScriptParser(builder),
};

class PerfScriptParser implements LineParser {
  readonly #builder: ProfileBuilder;
  readonly #frameCache = new Map<string, ParsedFrame>();
  #cachedCharacterCount = 0;
  readonly #threads = new Map<string, number>();
  readonly #events = new Map<string, number>();
  readonly #mappingsByPath = new Map<string, Mapping[]>();
  #header: SampleHeader | null = null;
  /** The frame on the header's line, which counts only if no call chain follows. */
  #headerFrame: ParsedFrame | null = null;
  #frames: ParsedFrame[] = [];

  constructor(builder: ProfileBuilder) {
    this.#builder = builder;
  }

  parseLine(line: string): boolean {
    const cachedFrame = line[0] === '\t' ? this.#frameCache.get(line) : undefined;
    if (cachedFrame) return this.#addCaller(cachedFrame);
    const text = line.trim();
    if (text === '' || line[0] === '#') return true;
    if (line[0] === '\t' && this.#addCaller(this.#parseFrame(line))) return true;
    if (text.includes('PERF_RECORD_')) return this.#parseRecord(text);
    const header = parseSampleHeader(text);
    // A frame such as `4005b1 operator 1` also matches a header that has only a command and a thread ID.
    if (header && (text.includes(':') || line[0] !== ' ')) {
      this.finish();
      this.#header = header;
      this.#headerFrame = this.#parseFrame(header.rest);
      return true;
    }
    const isFrame = /^\s+[\da-f]+ |^[\da-f]+ .*\)$/.test(line);
    return this.#parseSourceLine(line) || (isFrame && this.#addCaller(this.#parseFrame(line)));
  }

  /** Adds the pending sample. */
  finish(): void {
    if (!this.#header) return;
    const frames = this.#frames.length === 0 && this.#headerFrame ? [this.#headerFrame] : this.#frames;
    // The innermost frame, and the one that the kernel interrupted, hold the sampled instruction, not a return address.
    const sampledAddress = frames.find(({ address }) => address < MIN_KERNEL_ADDRESS)?.address;
    let stack = NONE;
    let containingFrame: ParsedFrame | undefined;
    for (let depth = frames.length - 1; depth >= 0; depth--) {
      const frame = frames[depth];
      // perf also marks a function as inlined if its name in the debug information differs from its symbol.
      const isInlined = frame.isInlined && containingFrame?.address === frame.address;
      if (!isInlined || !containingFrame) containingFrame = frame;
      const isCaller = frame.address !== sampledAddress;
      const index = (frame.indexes[Number(isCaller) + 2 * Number(isInlined)] ??= this.#builder.addFrame({
        ...frame,
        library: containingFrame.library,
        address: frame.address - Number(isCaller),
        isInlined,
      }));
      stack = this.#builder.addStack(stack, index);
    }
    const { thread, eventName, period } = this.#header;
    const threadKey = `${thread.processId} ${thread.threadId} ${thread.name}`;
    const eventKey = period === null ? `${eventName} ` : eventName;
    if (!this.#threads.has(threadKey)) this.#threads.set(detachString(threadKey), this.#builder.addThread(thread));
    if (!this.#events.has(eventKey)) {
      this.#events.set(detachString(eventKey), this.#builder.addEvent(describeEvent(this.#header)));
    }
    this.#builder.addSample(stack, this.#threads.get(threadKey) ?? 0, this.#events.get(eventKey) ?? 0, period ?? 1);
    this.#header = null;
    this.#frames = [];
  }

  #addCaller(frame: ParsedFrame | null): boolean {
    if (!frame || !this.#header) return false;
    this.#frames.push(frame);
    return true;
  }

  #parseFrame(line: string): ParsedFrame | null {
    if (line === '') return null;
    const cachedFrame = this.#frameCache.get(line);
    if (cachedFrame) return cachedFrame;
    const key = detachString(line);
    const fields = parseFrameLine(key.trim());
    if (!fields) return null;
    const { name, path, isInlined } = fields;
    const addressKind = this.#mappingsByPath.has(path) ? 'file-offset' : 'unknown';
    const library = this.#builder.addLibrary({ path, addressKind });
    const frame = { name, library, address: this.#toFileOffset(fields), isInlined, indexes: [] };
    if (this.#cachedCharacterCount > MAX_CACHED_CHARACTERS) this.#clearCache();
    this.#cachedCharacterCount += key.length;
    this.#frameCache.set(key, frame);
    return frame;
  }

  #clearCache(): void {
    this.#frameCache.clear();
    this.#cachedCharacterCount = 0;
  }

  /** perf prints run-time addresses or file offsets, depending on its version and on whether there is a call chain. */
  #toFileOffset({ address, path }: FrameLine): number {
    const mappings = address < MIN_KERNEL_ADDRESS ? this.#mappingsByPath.get(path) : undefined;
    const mapping = mappings?.findLast(({ start, size }) => address >= start && address < start + size);
    return mapping ? address - mapping.start + mapping.fileOffset : address;
  }

  #parseRecord(text: string): boolean {
    this.finish();
    const mapping = parseMapping(detachString(text));
    if (!mapping) return true;
    const mappings = this.#mappingsByPath.get(mapping.path) ?? [];
    mappings.push(mapping);
    this.#mappingsByPath.set(mapping.path, mappings);
    return true;
  }

  #parseSourceLine(line: string): boolean {
    const match = SOURCE_LINE.exec(line);
    const frame = match && (this.#frames.pop() ?? this.#headerFrame);
    if (!match || !frame) return false;
    const [, file = '??', lineNumber = '0', inlinedMarker] = match as (string | undefined)[];
    const isInlined = frame.isInlined || inlinedMarker !== undefined;
    return this.#addCaller({
      ...frame,
      file: file === '??' ? '' : file,
      line: Number(lineNumber),
      isInlined,
      indexes: [],
    });
  }
}

function describeEvent({ eventName, period }: SampleHeader): SampleEvent {
  const name = eventName || 'samples';
  if (period === null) return { name, unit: 'samples' };
  return { name, unit: /^(cpu|task)-clock\b/.test(name) ? 'nanoseconds' : 'events' };
}
