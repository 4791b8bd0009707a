// What one task runs on: an empty folder, and the servers and processes that end with it.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, mkdtempSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { eventually } from './eventually.js';

async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

/** For programs that cannot pick a port and say which. */
export async function freeAddress() {
  const server = await listen();
  const { port } = server.address();
  await promisify(server.close).call(server);
  return { port, url: `http://127.0.0.1:${port}` };
}

export class Stage {
  folder = mkdtempSync(join(tmpdir(), 'mcp-apps-'));
  /** A proxy that refuses everything. The browser and the applications get it for all but loopback. */
  deadEnd = '';
  #cleanUps = [() => rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 })];
  #closed;

  /**
   * @param {string} installed the folder of the application's programs
   * @param {string} log the file that takes their output
   */
  constructor(installed, log) {
    this.installed = installed;
    this.log = openSync(log, 'a');
    this.defer(() => closeSync(this.log));
  }

  async open() {
    for (const name of ['workspace', 'output']) mkdirSync(this.path(name));
    this.deadEnd = await this.serve((_, response) => response.writeHead(403).end());
  }

  /** Runs the clean-ups, newest first. It may be called twice, as when the user interrupts a task. */
  close() {
    this.#closed ??= (async () => {
      while (this.#cleanUps.length) await this.#cleanUps.pop()();
    })();
    return this.#closed;
  }

  /** @param {() => unknown} cleanUp */
  defer(cleanUp) {
    this.#cleanUps.push(cleanUp);
  }

  path = (...parts) => join(this.folder, ...parts);
  read = name => readFileSync(this.path(name), 'utf8');

  /** The paths of the files that the browser has downloaded. A server may keep its snapshots and logs among them. */
  downloads = () =>
    readdirSync(this.path('output'))
      .filter(name => !/\.(yml|log)$/.test(name))
      .map(name => this.path('output', name));

  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
    return this.path(name);
  }

  /**
   * Serves on loopback, and returns the URL.
   * @param {import('node:http').RequestListener} handler
   */
  async serve(handler) {
    const server = await listen(handler);
    this.defer(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}`;
  }

  /** Runs a program to its end, and returns what it printed. */
  async run(program, args) {
    const { stdout } = await promisify(execFile)(program, args, this.#options());
    return stdout;
  }

  /** Starts a server, and waits until it answers at `url`. */
  async start(url, program, args) {
    // Its own process group lets one signal reach its children too.
    const child = spawn(program, args, { ...this.#options(), stdio: ['ignore', this.log, this.log], detached: true });
    await once(child, 'spawn');
    const exited = once(child, 'exit');
    this.defer(() => stop(child, exited));
    const running = () => child.exitCode === null && child.signalCode === null;
    await eventually(async () => running() && (await fetch(url, { signal: AbortSignal.timeout(5000) })).arrayBuffer(), 90_000);
    if (!running()) throw new Error(`${program} ended before it served ${url}`);
  }

  /** Nothing of the user's environment gets in, so neither do their settings. */
  #options() {
    const env = {
      PATH: [join(this.installed, 'bin'), process.env.PATH].join(delimiter),
      HOME: this.folder,
      LANG: 'C.UTF-8',
      http_proxy: this.deadEnd,
      https_proxy: this.deadEnd,
      no_proxy: '127.0.0.1',
    };
    return { cwd: this.folder, env };
  }
}

/** Asks first: Jupyter's kernels and a terminal's shell leave the group, and only their parent can end them. */
async function stop(child, exited) {
  const signalGroup = signal => {
    try {
      process.kill(-child.pid, signal);
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  };
  signalGroup('SIGTERM');
  const force = setTimeout(signalGroup, 15_000, 'SIGKILL');
  await exited;
  clearTimeout(force);
  signalGroup('SIGKILL');
}
