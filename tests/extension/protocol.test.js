import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { HOST_NAME, parsePairingCode, prove, VERSION } from '../../extension/worker/protocol.js';
import { fixture, readSource } from './support.js';

const contract = fixture('contract');

test("the version and the host's name are the relay's", () => {
  assert.deepEqual([VERSION, HOST_NAME], [contract.version, contract.hostName]);
});

test("proofs are the relay's", async () => {
  for (const c of fixture('proofs'))
    for (const role of ['relay', 'extension']) assert.equal(await prove(c.secret, role, c.extensionNonce, c.relayNonce), c[role]);
});

test('the worker refuses with the codes of the contract, and no others', () => {
  const names = readdirSync(new URL('../../extension/worker', import.meta.url));
  const source = names.map(name => readSource(`extension/worker/${name}`)).join('');
  const used = Array.from(source.matchAll(/new Refusal\(\s*'(\w+)'/g), match => match[1]);
  assert.deepEqual(new Set(used), new Set(contract.codes));
});

test('a pairing code is read however it was pasted', () => {
  const { code, port, secret } = contract.pairing;
  for (const pasted of [code, ` ${code}\r\n`, code.toLowerCase(), `${code.slice(0, 12)}\n${code.slice(12)}`])
    assert.deepEqual(parsePairingCode(pasted), { id: `paired-${port}`, port, secret });
  for (const pasted of ['', secret, code.slice(0, -1), `${code}A`, `0-${secret}`, `65536-${secret}`])
    assert.throws(() => parsePairingCode(pasted), /mcp-extension pair/, pasted);
});
