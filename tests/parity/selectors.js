// Every selector and locator of a table, on one page: which elements it finds, in which order, or that it is refused.
import { readFileSync } from 'node:fs';
import { inProject, observeBoth } from './servers.js';

const read = name => readFileSync(inProject(`tests/testdata/${name}`), 'utf8');
const locators = read('selectors.txt')
  .split('\n')
  .filter(line => line.includes(' → '))
  .map(line => line.split(' → ')[0]);

export const pages = { '/': read('selectors.html') };

export const compare = url =>
  observeBoth({ flags: ['--timeout-settle=0', '--viewport-size=1280x720'] }, async server => {
    await server.call('navigate', { url });
    const found = {};
    for (const text of locators) {
      const locator = text.startsWith('page.') ? text : `page.locator(${JSON.stringify(text)})`;
      found[text] = await server.script(`return ${locator}.evaluateAll(all => all.map(e => e.id || e.localName).join(' '))`);
    }
    return found;
  });
