// Runs Playwright MCP and mcp-extension side by side, and fails on any difference that docs/migrating.md does not name.
// Arguments choose suites by name. A suite gives named observations of both sides.
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { DIFFERENCES } from './differences.js';
import { inProject } from './servers.js';
import { serve } from './site.js';

const SUITES = ['interface', 'devices', 'selectors', 'scripts', 'tools', 'codegen', 'config'];

function fail(problem) {
  console.error(problem);
  process.exitCode = 1;
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : SUITES;
const unknown = chosen.find(name => !SUITES.includes(name));
if (unknown) throw new Error(`there is no suite ${unknown}; choose from ${SUITES.join(', ')}`);

const guide = readFileSync(inProject('docs/migrating.md'), 'utf8').replace(/\s+/g, ' ');
for (const { named } of DIFFERENCES) if (!guide.includes(named)) fail(`docs/migrating.md does not say: ${named}`);

for (const name of chosen) {
  const suite = await import(`./${name}.js`);
  const site = await serve(suite.pages ?? {});
  const { theirs, ours } = await suite.compare(site.url).finally(site.close);
  const keys = [...new Set([...Object.keys(theirs), ...Object.keys(ours)])];
  const differing = keys.filter(key => !isDeepStrictEqual(theirs[key], ours[key]));
  const known = DIFFERENCES.filter(({ suite }) => suite === name);
  const explains = ({ at, when }, key) => at.test(key) && (!when || when(theirs[key], ours[key]));
  const unnamed = differing.filter(key => !known.some(difference => explains(difference, key)));
  for (const key of unnamed)
    fail(`${name}: ${key}\n  there: ${JSON.stringify(theirs[key])}\n  here:  ${JSON.stringify(ours[key])}`);
  for (const { at } of known.filter(difference => !differing.some(key => explains(difference, key))))
    fail(`${name}: nothing differs at ${at} any more; take it out of differences.js and the guide`);
  console.log(
    `${name}: ${keys.length} compared, ${differing.length - unnamed.length} differ as documented, ${unnamed.length} otherwise`,
  );
}
