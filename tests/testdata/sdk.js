// Opens a page with the official TypeScript SDK's client, over one transport, and prints the reply.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const [url, home, server, ...args] = process.argv.slice(2);
const transport = !server.startsWith('http')
  ? new StdioClientTransport({ command: server, args, env: { ...process.env, MCP_EXTENSION_HOME: home } })
  : new (server.endsWith('/sse') ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(server));
// It claims roots and never answers about them, which must stall nothing.
const client = new Client({ name: 'sdk', version: '1' }, { capabilities: { roots: {} } });
client.fallbackRequestHandler = () => new Promise(() => {});
await client.connect(transport);
console.log((await client.listTools()).tools.length, 'tools');
console.log((await client.callTool({ name: 'browser_navigate', arguments: { url } })).content[0].text);
await client.close();
