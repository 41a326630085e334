// Bridges the official TypeScript SDK to a Go test: a tool call on each line of input, its result on a line of output.
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const [server, ...args] = process.argv.slice(2);
const client = new Client({ name: 'test', version: '1' }, { capabilities: { elicitation: {} } });
// Its user says yes to a gift, and no to all else.
client.setRequestHandler(ElicitRequestSchema, ({ params }) => (params.message.includes('gift') ? { action: 'accept', content: {} } : { action: 'decline' }));
await client.connect(server.startsWith('http')
  ? new StreamableHTTPClientTransport(new URL(server), { requestInit: { headers: { Authorization: `Bearer ${args[0]}` } } })
  : new StdioClientTransport({ command: server, args, env: process.env }));
await client.listTools();
for await (const line of createInterface({ input: process.stdin })) {
  let progress = 0;
  const result = await client.callTool(JSON.parse(line), undefined, { onprogress: () => progress++ });
  console.log(JSON.stringify({ ...result, progress }));
}
await client.close();
