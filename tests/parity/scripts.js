// Scripts of a table, each on a fresh page.
import { readFileSync } from 'node:fs';
import { inProject, observeBoth } from './servers.js';

const read = name => readFileSync(inProject(`tests/testdata/${name}`), 'utf8');
const answer = (status, headers, body) => (_, response) => response.writeHead(status, headers).end(body);

export const pages = {
  '/': read('shop.html'),
  '/two': '<title>Two</title>',
  '/api': answer(200, {}, '{"real": true}'),
  '/hop': answer(302, { location: '/api' }),
  '/export': answer(200, { 'content-disposition': 'attachment; filename=data.csv' }, '1,2'),
  '/strict': answer(200, { 'content-security-policy': "script-src 'none'" }, 'Strict'),
  '/echo': async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    response.end([request.method, request.url, request.headers['x-extra'], body].join(' '));
  },
};

// Routes, listeners and the like outlast a script there, so each gets a tab of its own.
export const compare = url =>
  observeBoth({ flags: ['--timeout-settle=0', '--viewport-size=1280x720'] }, async server => {
    const results = {};
    await server.call('navigate', { url });
    for (const script of read('scripts.txt').trim().split('\n')) {
      await server.call('tabs', { action: 'new', url });
      results[script] = await server.script(script);
      await server.call('handle_dialog', { accept: false }); // It goes on listing one that a script has answered.
      await server.call('tabs', { action: 'close' });
    }
    return results;
  });
