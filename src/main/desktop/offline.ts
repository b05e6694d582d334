import { app } from 'electron';
import { ORIGIN } from './protocol.ts';

/** Blocks network access for the renderer and for Chromium itself. Must run before the app is ready. */
export function disableNetworkAccess(): void {
  // These switches block traffic that bypasses `webRequest`, such as proxy auto-discovery.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  app.commandLine.appendSwitch('no-proxy-server');
  app.on('session-created', (session) => {
    // Otherwise Chromium downloads a dictionary.
    session.setSpellCheckerLanguages([]);
    session.webRequest.onBeforeRequest(({ url }, callback) => {
      callback({ cancel: !url.startsWith(`${ORIGIN}/`) && !url.startsWith('devtools://') });
    });
  });
  app.on('web-contents-created', (_event, contents) => contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp'));
}
