import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';

/** One invocation of a shim. */
export interface ShimCall {
  /** The name that the build invoked, such as `gcc`. */
  name: string;
  directory: string;
  args: string[];
  /** A path prefix for the temporary files of this call. */
  tempPrefix: string;
}

export interface ShimResponse {
  /** Shell commands for the shim to run, with the build's environment, standard streams and job server. */
  script: string;
  /** Runs if `script` succeeds, before the build continues. */
  onSuccess?(): Promise<void> | void;
}

/**
 * The client side, in POSIX shell because configure scripts start the compiler hundreds of times, and starting Node
 * for each would take longer than the probe.
 */
export const SHIM_CLIENT_SCRIPT = `
if [ -p "$HOTBENCH_SHIM_SERVER/requests" ]; then
  call=$HOTBENCH_SHIM_SERVER/$$
  server=$HOTBENCH_SHIM_SERVER
  unset HOTBENCH_SHIM_SERVER
  request() { echo "$1 $$" > "$server/requests" && read -r reply < "$call.reply" && [ "$reply" = ok ] || exit 1; }
  [ -p "$call.reply" ] || mkfifo "$call.reply" || exit
  printf '%s\\0' "\${0##*/}" "$PWD" "$@" > "$call.args"
  request start
  . "$call.sh" || exit
  request finish
  exit 0
fi`;

/** Handles shim requests through named pipes in `directory`. */
export class ShimServer {
  /** The first error that a handler threw. Its shim fails, and so does the build. */
  error: unknown;
  readonly #directory: string;
  readonly #handleCall: (call: ShimCall) => ShimResponse;
  readonly #requests: net.Socket;
  readonly #responses = new Map<string, ShimResponse>();
  #callCount = 0;

  constructor(directory: string, handleCall: (call: ShimCall) => ShimResponse) {
    this.#directory = directory;
    this.#handleCall = handleCall;
    const pipe = path.join(directory, 'requests');
    execFileSync('mkfifo', [pipe]);
    // Opening for writing too prevents an end of file between two clients.
    this.#requests = new net.Socket({ fd: fs.openSync(pipe, 'r+'), writable: false });
    createInterface(this.#requests).on('line', (line) => void this.#handleRequest(line));
  }

  close(): void {
    fs.rmSync(path.join(this.#directory, 'requests'));
    this.#requests.destroy();
  }

  async #handleRequest(line: string): Promise<void> {
    const [phase, pid] = line.split(' ');
    const callPath = path.join(this.#directory, pid);
    let reply = 'ok';
    try {
      if (phase === 'start') {
        const [name, directory, ...args] = fs.readFileSync(`${callPath}.args`, 'utf8').split('\0').slice(0, -1);
        const response = this.#handleCall({ name, directory, args, tempPrefix: `${callPath}-${this.#callCount++}` });
        this.#responses.set(pid, response);
        fs.writeFileSync(`${callPath}.sh`, response.script);
      } else {
        await this.#responses.get(pid)?.onSuccess?.();
      }
    } catch (error) {
      this.error ??= error;
      reply = 'failed';
    }
    await this.#sendReply(`${callPath}.reply`, reply, Number(pid));
  }

  /** A blocking open would never return if the client was killed, so this polls until it has opened `pipe`. */
  async #sendReply(pipe: string, reply: string, pid: number): Promise<void> {
    while (!this.#requests.destroyed) {
      try {
        process.kill(pid, 0);
        const descriptor = fs.openSync(pipe, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK);
        try {
          return void fs.writeSync(descriptor, `${reply}\n`);
        } finally {
          fs.closeSync(descriptor);
        }
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENXIO') return;
        await new Promise((resolve) => setTimeout(resolve, 1));
      }
    }
  }
}
