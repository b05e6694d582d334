import path from 'node:path';
import { app } from 'electron';

export function getResourcePath(name: string): string {
  return path.join(app.isPackaged ? process.resourcesPath : path.join(app.getAppPath(), 'resources'), name);
}
