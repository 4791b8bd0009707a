import assert from 'node:assert/strict';
import { test } from 'node:test';
import { asCSV, asJSON, bySession, matching } from '../../extension/pages/timeline.js';

const entry = more => ({
  time: '2026-01-02T12:00:00Z',
  client: 'editor',
  site: 'https://a.test',
  tool: 't',
  outcome: 'ok',
  ...more,
});

test('interleaved sessions are told apart, and the latest comes first', () => {
  const [a1, b, old, a2] = [entry({ session: 'a' }), entry({ session: 'b' }), entry(), entry({ session: 'a', step: 'x' })];
  assert.deepEqual(bySession([a1, b, old, a2]), [[a1, a2], [old], [b]]);
});

test('every filter must hold', () => {
  const all = [entry({ step: 'click button "Pay"' }), entry({ step: 'click link "Pay"', outcome: 'denied' }), entry()];
  assert.deepEqual(matching(all, { words: ' PAY click' }), all.slice(0, 2));
  assert.deepEqual(matching(all, { words: 'pay', outcome: 'denied', client: '' }), [all[1]]);
  assert.deepEqual(matching(all, { site: 'https://a' }), []);
});

test('an export keeps text as text', () => {
  const odd = entry({ client: '=1+1', step: 'click "a,b"\n', picture: 'p.jpg' });
  assert.match(asCSV([odd]), /^\ufefftime,client,.*\r\n"2026[^"]*","'=1\+1","",.*"click ""a,b""\n","ok"\r\n$/);
  assert.deepEqual(JSON.parse(asJSON([odd])), [entry({ client: '=1+1', step: odd.step })]);
});
