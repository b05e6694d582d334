/** Options for linking and running the user's program. */
export interface ProgramOptions {
  args?: string[];
  /** Libraries, object files and other linker flags. */
  linkFlags?: string[];
  /** Path of the file to connect to stdin. */
  input?: string;
  directory?: string;
  /** Added to the inherited environment. */
  environment?: Record<string, string>;
}

export interface ProgramOutput {
  stream: 'stdout' | 'stderr';
  bytes: Uint8Array;
}
