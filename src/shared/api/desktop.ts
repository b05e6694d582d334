import { z } from 'zod';
import { defineCall, emptyInputSchema, declareOutput } from './call.ts';

export interface Sample {
  title: string;
  description: string;
  paths: string[];
}

/** Handled by the main process, even while the workbench is busy. Returned paths are authorized for later calls. */
export const desktopCalls = {
  /** Returns an empty array if the user cancels. */
  chooseFilesToOpen: defineCall({
    input: z.object({ title: z.string(), selectDirectories: z.boolean().optional() }),
    output: declareOutput<string[]>(),
  }),
  /** Returns null if the user cancels. */
  chooseFileToSave: defineCall({
    input: z.object({ title: z.string(), name: z.string() }),
    output: declareOutput<string | null>(),
  }),
  /** Dequeues the paths passed on the command line or by the operating system. */
  takePendingFiles: defineCall({ input: emptyInputSchema, output: declareOutput<string[]>() }),
  listSamples: defineCall({ input: emptyInputSchema, output: declareOutput<Sample[]>() }),
  /** Returns the directory of a writable copy of the sample project. Files of an earlier copy are kept. */
  copySampleProject: defineCall({ input: emptyInputSchema, output: declareOutput<string>() }),
  copyText: defineCall({ input: z.object({ text: z.string() }), output: declareOutput() }),
  /** Cancels the workbench call `id`. Does nothing if it has finished. */
  cancel: defineCall({ input: z.object({ id: z.string() }), output: declareOutput() }),
};
