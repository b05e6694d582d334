import { escapeMarkup } from '../core/view/svg.ts';
import { Markup, markup, renderNote, type Content } from './markup.ts';
import { STYLESHEET } from './stylesheet.ts';

const CONTENT_SECURITY_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const MAX_LISTING_LENGTH = 50_000;

/** Renders a self-contained HTML page whose content security policy blocks scripts and network access. */
export function renderDocument(title: string, body: Content): string {
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(CONTENT_SECURITY_POLICY)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Markup(STYLESHEET)}</style>
</head>
<body>
${body}
</body>
</html>
`.text;
}

/** Omits `text` if it is too long: a truncated command or recipe would behave differently. */
export function renderListing(text: string): Markup {
  return text.length > MAX_LISTING_LENGTH
    ? renderNote(`Omitted: longer than ${MAX_LISTING_LENGTH.toLocaleString('en')} characters.`)
    : new Markup(`<pre>${escapeMarkup(text)}</pre>`);
}
