import { contextBridge, ipcRenderer, webUtils, type IpcRendererEvent } from 'electron';
import { CHANNELS } from '../shared/api/channels.ts';
import type { Bridge } from '../shared/api/index.ts';

const bridge: Bridge = {
  call: (name, input, id) => ipcRenderer.invoke(CHANNELS.call, name, input, id),
  on(name, listener) {
    const forwardEvent = (_event: IpcRendererEvent, payload: Parameters<typeof listener>[0]): void => listener(payload);
    ipcRenderer.on(CHANNELS.event + name, forwardEvent);
    return () => void ipcRenderer.off(CHANNELS.event + name, forwardEvent);
  },
  acceptDrop(files) {
    // A `File` constructed by page script has an empty path.
    const paths = files.map((file) => webUtils.getPathForFile(file as File)).filter(Boolean);
    return ipcRenderer.invoke(CHANNELS.drop, paths);
  },
};

contextBridge.exposeInMainWorld('hotbench', bridge);
