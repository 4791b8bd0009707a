// The servers that are compared, each behind the same few verbs.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { Floor } from './floor.js';

const here = path => fileURLToPath(new URL(path, import.meta.url));
const binary = here('../../bin/mcp-extension');
export const playwrightMCP = here('node_modules/.bin/playwright-mcp');
export const chromium = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();

class Subject {
  folder = mkdtempSync(join(tmpdir(), 'mcp-bench-'));
  env = {};
  /** Everything that an agent would have had to read so far. */
  bytesRead = 0;

  constructor(name, command, args) {
    Object.assign(this, { name, command, args });
  }

  async prepare() {}

  async connect(...flags) {
    const { command, folder: cwd } = this;
    const env = { ...process.env, ...this.env };
    this.transport = new StdioClientTransport({ command, args: [...this.args, ...flags], cwd, env, stderr: 'ignore' });
    this.client = new Client({ name: 'bench', version: '1' });
    await this.client.connect(this.transport);
  }

  async call(name, args = {}) {
    const { content, isError } = await this.client.callTool({ name, arguments: args }, undefined, { timeout: 300_000 });
    let text = content.map(part => part.text).join('\n');
    if (isError) throw new Error(`${this.name}: ${name} failed: ${text}`);
    const linked = text.match(/\[Snapshot\]\((.*)\)/);
    if (linked) text += readFileSync(resolve(this.folder, linked[1]), 'utf8');
    this.bytesRead += Buffer.byteLength(text);
    return text;
  }

  ref = (snapshot, name) => snapshot.match(new RegExp(`"${name}.*\\[ref=(\\w+)\\]`))[1];
  navigate = url => this.call('browser_navigate', { url });
  snapshot = () => this.call('browser_snapshot');
  click = target => this.call('browser_click', { target });
  type = (target, text) => this.call('browser_type', { target, text });

  /** Returns a reply that shows the outcome, with a snapshot of its own if need be. */
  async submit(target, text, look) {
    const reply = await this.call('browser_type', { target, text, submit: true });
    return look && !reply.includes('[ref=') ? this.snapshot() : reply;
  }

  pids = () => [this.transport.pid];

  async dispose() {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** As a user runs it: installed into a browser that it did not start, and working in a background tab. */
class Relay extends Subject {
  env = { MCP_EXTENSION_HOME: join(this.folder, 'home') };

  async prepare() {
    const run = (...args) => execFileSync(binary, args, { env: { ...process.env, ...this.env }, stdio: 'pipe' });
    const profile = join(this.folder, 'profile');
    run('install', '--user-data-dir', profile);
    run('grants', 'add', '--client', 'bench', '*');
    const flags = `--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --no-sandbox
      --disable-component-update --disable-sync --window-size=1280,863 about:blank`.split(/\s+/);
    const extension = join(this.env.MCP_EXTENSION_HOME, 'extension');
    this.browser = spawn(chromium, [`--user-data-dir=${profile}`, `--load-extension=${extension}`, ...flags], {
      stdio: 'ignore',
      detached: true,
    });
    for (let attempt = 0; ; attempt++) {
      try {
        return run('doctor');
      } catch (error) {
        if (attempt === 100) throw error;
        await sleep(200);
      }
    }
  }

  #find = pattern => execFileSync('pgrep', ['-f', pattern], { encoding: 'utf8' }).trim().split('\n');
  pids = () => [this.transport.pid, ...this.#find(`^${this.env.MCP_EXTENSION_HOME}/host/`)];
  extensionPids = () => this.#find(`user-data-dir=${this.folder}.*--extension-process`);

  async dispose() {
    process.kill(-this.browser.pid, 'SIGKILL'); // The whole group, or its helpers go on writing to the profile.
    await once(this.browser, 'exit');
    await super.dispose();
  }
}

class DevTools extends Subject {
  env = { CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1', CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' };

  ref = (snapshot, name) => snapshot.match(new RegExp(`uid=(\\w+) \\w+ "${name}`))[1];
  snapshot = () => this.call('take_snapshot');
  navigate = async url => (await this.call('navigate_page', { url })) + (await this.snapshot());
  click = uid => this.call('click', { uid, includeSnapshot: true });
  type = (uid, value) => this.call('fill', { uid, value });

  async submit(uid, text, look) {
    await this.type(uid, text);
    return this.call('press_key', { key: 'Enter', includeSnapshot: look });
  }
}

const peer = (Kind, name, program, flags) =>
  new Kind(name, process.execPath, [here(`node_modules/.bin/${program}`), '--headless', '--isolated', ...flags]);
const playwright = [`--executable-path=${chromium}`, '--no-sandbox', '--viewport-size=1280x720'];

export const subjects = {
  relay: () => new Relay('mcp-extension', binary, ['--extension', '--max-reply-bytes=50000000']),
  playwright: () => peer(Subject, 'Playwright MCP', 'playwright-mcp', playwright),
  unsettled: () => peer(Subject, 'with no settling', 'playwright-mcp', [...playwright, '--timeout-settle=0']),
  devtools: () =>
    peer(DevTools, 'chrome-devtools-mcp', 'chrome-devtools-mcp', [
      `--executablePath=${chromium}`,
      ...'--chromeArg=--no-sandbox --viewport=1280x720 --no-page-id-routing'.split(' '),
      ...'--no-usage-statistics --no-performance-crux'.split(' '),
    ]),
  floor: () => new Floor(chromium),
};

const launched = (name, engine) => () => {
  const flags = ['--headless', '--isolated', '--viewport-size=1280x720', '--max-reply-bytes=50000000'];
  const subject = new Subject(name, binary, ['launch', `--browser=${engine}`, ...flags]);
  subject.env = { MCP_EXTENSION_HOME: join(subject.folder, 'home') };
  return subject;
};

/** This product on its other engines. They are measured only when they are named. */
export const engines = { firefox: launched('on Firefox', 'firefox'), webkit: launched('on WebKit', 'webkit') };
