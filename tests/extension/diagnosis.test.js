import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diagnose } from '../../extension/pages/diagnosis.js';

const missing = 'Specified native messaging host not found.';

for (const [name, status, broken, text] of [
  ['all is well', {}, false, /^Ready/],
  ['a session needs no host', { hostProblem: missing, sessions: [{}] }, false, /^$/],
  ['no registration', { hostProblem: missing }, true, /not registered.*mcp-extension install/],
  ['a dead host', { hostProblem: 'Native host has exited.' }, true, /not running: Native host has exited.*mcp-extension install/],
  ['a pairing needs no host', { hostProblem: missing, pairings: [{ port: 1 }, { port: 2 }] }, false, /port 1, 2/],
  ['a failed handshake comes first', { lastRefusal: 'Wrong secret.', sessions: [{}] }, true, /^Wrong secret/],
])
  test(name, () => {
    const got = diagnose({ hostProblem: '', lastRefusal: '', sessions: [], pairings: [], ...status });
    assert.equal(got.broken, broken);
    assert.match(got.text, text);
  });
