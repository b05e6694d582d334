// Opens one blank Chromium window. The app's windows cannot load other pages.
import { app, BrowserWindow } from 'electron';

void app.whenReady().then(() => new BrowserWindow().loadURL('about:blank'));
