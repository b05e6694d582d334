import fs from 'node:fs';
import { createRequire } from 'node:module';

/** The Firefox Profiler's WebAssembly build of the `cpp_demangle` and `rustc-demangle` crates. */
const WASM_MODULE_PATH = 'gecko-profiler-demangle/index_bg.wasm';

/** Each back reference can double the output length, so a name with many of them is demangled under a timeout. */
const BACK_REFERENCE = /[ST][\dA-Z]*_/g;
const MAX_UNTIMED_BACK_REFERENCES = 24;
const TIMEOUT_MS = 2000;

interface DemanglerExports {
  memory: { buffer: ArrayBuffer };
  __wbindgen_malloc(size: number, alignment: number): number;
  __wbindgen_free(address: number, size: number, alignment: number): void;
  demangle_any(address: number, size: number): [address: number, size: number];
}

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: DemanglerExports };
};

let cachedInstance: DemanglerExports | undefined;
let timeoutContext: { run?: () => string | null } | undefined;

/** Returns null if `name` cannot be demangled. */
export function runDemangler(name: string): string | null {
  const requireModule = createRequire(import.meta.url);
  const demangler = (cachedInstance ??= instantiateDemangler(requireModule.resolve(WASM_MODULE_PATH)));
  if ((name.match(BACK_REFERENCE)?.length ?? 0) <= MAX_UNTIMED_BACK_REFERENCES) return callDemangler(demangler, name);
  const vm: typeof import('node:vm') = requireModule('node:vm');
  timeoutContext ??= vm.createContext();
  timeoutContext.run = () => callDemangler(demangler, name);
  try {
    return vm.runInContext('run()', timeoutContext, { timeout: TIMEOUT_MS });
  } catch {
    // The instance was interrupted, so its heap may be inconsistent.
    cachedInstance = undefined;
    return null;
  }
}

/** The package's entry point requires a bundler's asynchronous WebAssembly imports and cannot reset its instance. */
function instantiateDemangler(file: string): DemanglerExports {
  const imports = { './index_bg.js': { __wbindgen_init_externref_table: () => undefined } };
  return new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(file)), imports).exports;
}

function callDemangler(demangler: DemanglerExports, name: string): string | null {
  const size = Buffer.byteLength(name);
  const inputAddress = demangler.__wbindgen_malloc(size, 1) >>> 0;
  Buffer.from(demangler.memory.buffer, inputAddress, size).write(name);
  const [outputAddress, length] = demangler.demangle_any(inputAddress, size);
  const text = Buffer.from(demangler.memory.buffer, outputAddress >>> 0, length).toString();
  demangler.__wbindgen_free(outputAddress, length, 1);
  // On failure the library returns `name`, possibly without its leading underscore.
  return text === name || text === name.slice(1) ? null : text;
}
