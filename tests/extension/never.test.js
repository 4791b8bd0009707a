import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isRuledOut } from '../../extension/worker/never.js';

test('an entry of the never-list marks its subdomains, and only its own port if it names one', () => {
  const list = 'bank.example localhost:3000 [::1]:80';
  for (const url of ['https://bank.example/', 'http://www.bank.example.:81/', 'http://localhost:3000/', 'http://[::1]/'])
    assert(isRuledOut(url, list), url);
  for (const url of ['https://mybank.example/', 'https://a.test/bank.example', 'http://localhost:3001/', 'file:///bank.example'])
    assert(!isRuledOut(url, list), url);
  assert(!isRuledOut('file:///notes.html'));
});
