// `node --import inject-bug.ts` patches the bug named by INJECTED_BUG into the source at load time. No file is written.
import { registerHooks } from 'node:module';
import { INJECTED_BUGS } from './injected-bugs.ts';

const { file, original, replacement } = INJECTED_BUGS[process.env.INJECTED_BUG ?? ''];

registerHooks({
  load(url, context, nextLoad) {
    const loadResult = nextLoad(url, context);
    if (!url.endsWith(`/src/main/formats/llvm/${file}`)) return loadResult;
    return { ...loadResult, source: String(loadResult.source).replace(original, () => replacement) };
  },
});
