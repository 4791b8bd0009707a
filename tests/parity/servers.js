// The two servers that are compared, each with a browser and a workspace of its own.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

export const inProject = path => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const chromium = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
const BROWSER = [
  '--headless',
  '--isolated',
  '--no-sandbox',
  '--timeout-action=20000',
  '--browser=chromium',
  `--executable-path=${chromium}`,
];

export const COMMANDS = {
  theirs: [process.execPath, inProject('tests/bench/node_modules/.bin/playwright-mcp')],
  ours: [inProject('bin/mcp-extension'), 'launch'],
};

export const ALL_CAPS = '--caps=config,devtools,network,pdf,storage,testing,vision';

export const helpOf = ([command, ...args]) => spawnSync(command, [...args, '--help'], { encoding: 'utf8' }).stdout;

class Server {
  #folder = mkdtempSync(join(tmpdir(), 'mcp-parity-'));
  workspace = join(this.#folder, 'work');
  client = new Client({ name: 'parity', version: '1' });

  async start([command, ...args], flags, files) {
    mkdirSync(this.workspace);
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.workspace, name)), { recursive: true });
      writeFileSync(join(this.workspace, name), content);
    }
    const env = { ...process.env, MCP_EXTENSION_HOME: join(this.#folder, 'home') };
    const options = { command, args: [...args, ...BROWSER, ...flags], cwd: this.workspace, env, stderr: 'ignore' };
    await this.client.connect(new StdioClientTransport(options));
  }

  read = name => readFileSync(resolve(this.workspace, name), 'utf8');

  /** Returns a reply's sections by title, with a linked snapshot read in. */
  async call(tool, args = {}) {
    const { content, isError = false } = await this.client.callTool({ name: `browser_${tool}`, arguments: args }, undefined, {
      timeout: 120_000,
    });
    const text = content.map(part => part.text ?? '').join('\n');
    const [, ...parts] = text.replace(/- \[Snapshot\]\((.*)\)/, (_, file) => this.read(file)).split(/^### (.*)\n/m);
    const sections = Object.fromEntries(parts.flatMap((title, index) => (index % 2 ? [] : [[title, parts[index + 1].trim()]])));
    return { isError, text, sections, images: content.filter(part => part.type === 'image').map(part => part.mimeType) };
  }

  /** Runs the body of a script, and returns its value or that it failed. */
  async script(body) {
    const { isError, sections } = await this.call('run_code_unsafe', { code: `async page => { ${body} }` });
    return isError ? 'fails' : sections.Result && JSON.parse(sections.Result);
  }

  async stop() {
    await this.client.close();
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Starts both servers alike, and gives what observe returns for each: an object of named observations. */
export async function observeBoth({ flags = [], files = {} }, observe) {
  const sides = Object.entries(COMMANDS).map(async ([side, command]) => {
    const server = new Server();
    try {
      await server.start(command, flags, files);
      return [side, await observe(server)];
    } finally {
      await server.stop();
    }
  });
  return Object.fromEntries(await Promise.all(sides));
}
