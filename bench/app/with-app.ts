import { App } from '../../scripts/lib/app.ts';

export async function withApp<T>(directory: string, action: (app: App) => Promise<T>): Promise<T> {
  const app = new App(directory);
  await app.start();
  try {
    return await action(app);
  } finally {
    await app.electron.close();
  }
}
