// The code line of every call, in each language. Layout, comments and the kind of quotes are not compared.
import { files, record } from './calls.js';
import { ALL_CAPS, observeBoth } from './servers.js';

export { pages } from './calls.js';

const tidy = (code, workspace) =>
  code
    .replaceAll(workspace, '')
    .replace(/^(```|\/\/ ).*\n?/gm, '')
    .replace(/(['"])\.\//g, '$1')
    .replace(/\\?['"]|\s+/g, '')
    .replace(/,}/g, '}')
    .replace(/;$/, '');

export async function compare(url) {
  const [theirs, ours] = [{}, {}];
  for (const language of ['typescript', 'python', 'java', 'csharp']) {
    const flags = [ALL_CAPS, '--secrets=secrets.env', '--timeout-settle=0', `--codegen=${language}`];
    const both = await observeBoth({ flags, files }, async server => {
      const lines = {};
      for await (const { name, reply } of record(server, url))
        lines[`${language} ${name}`] = tidy(reply.sections['Ran Playwright code'] ?? '', server.workspace);
      return lines;
    });
    Object.assign(theirs, both.theirs);
    Object.assign(ours, both.ours);
  }
  return { theirs, ours };
}
