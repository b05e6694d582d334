import fs from 'node:fs/promises';
import path from 'node:path';
import { protocol } from 'electron';

const SCHEME = 'hotbench';
export const ORIGIN = `${SCHEME}://app`;
export const PAGE_URL = `${ORIGIN}/index.html`;

/** Inline styles are allowed because CodeMirror and Cytoscape inject them. Inline scripts are not. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** Must run before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

/** Serves only files under the renderer's build directory. */
export function serveRenderer(): void {
  const root = path.join(import.meta.dirname, '../renderer');
  protocol.handle(SCHEME, async ({ url }) => {
    // No path traversal: the URL parser has resolved every "..", and `pathname` stays percent-encoded.
    const file = path.join(root, new URL(url).pathname);
    const body = await fs.readFile(file).catch(() => null);
    const headers = {
      'Content-Type': CONTENT_TYPES[path.extname(file)] ?? 'application/octet-stream',
      'Content-Security-Policy': CONTENT_SECURITY_POLICY,
    };
    return new Response(body, { status: body ? 200 : 404, headers });
  });
}
