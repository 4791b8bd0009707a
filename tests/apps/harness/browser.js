// The one place that knows which server and browser an agent gets.
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { bin, prerequisite } from './install.js';

export const findChromium = () => prerequisite('chromium', 'On Debian: apt install chromium');

/**
 * Starts the built binary with a new Chromium and the real extension. Its workspace is `workspace` in the stage's folder.
 * @param {import('./stage.js').Stage} stage
 */
export async function connect(stage) {
  const flags = ['--headless', '--isolated', '--background', '--viewport-size=1280x900', `--output-dir=${stage.path('output')}`];
  const transport = new StdioClientTransport({
    command: join(bin, 'mcp-extension'),
    args: ['launch', ...flags, `--executable-path=${findChromium()}`, `--proxy-server=${stage.deadEnd}`],
    cwd: stage.path('workspace'),
    env: { MCP_EXTENSION_HOME: stage.path('state') },
    stderr: stage.log,
  });
  const client = new Client({ name: 'apps', version: '1' });
  stage.defer(() => client.close());
  await client.connect(transport);
  return client;
}
