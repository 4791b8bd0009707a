import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeBrowser, fixture } from './support.js';

// The worker's modules use `chrome` as they load.
const browser = fakeBrowser();
const { perform } = await import('../../extension/worker/operations.js');
const { pauseSession, stopSession } = await import('../../extension/worker/sessions.js');
const state = await import('../../extension/worker/state.js');
await state.restored;

const send = async (request, relay = 'relay') => JSON.parse(JSON.stringify(await perform(relay, 'address', request)));
const codeOf = async (request, relay) => (await send(request, relay)).error?.code;

/** Begins a session of a client of the same name, attached to a new tab. */
async function start(session) {
  await send({ method: 'begin', session, params: { client: session } });
  await send({ method: 'resume', session, params: {} });
  const tab = (await send({ method: 'open', session, params: {} })).result.id;
  assert.equal(await codeOf({ method: 'attach', session, tab }), undefined);
  browser.commands.length = 0;
  return { session, tab };
}

test("the exchange that the relay's types are tested on", async () => {
  for (const { request, reply } of fixture('exchange')) assert.deepEqual(await send(request), reply, request.method);
});

test('every operation of the contract is known', async () => {
  const { session, tab } = await start('curious');
  assert.equal(await codeOf({ method: 'constructor', session, tab }), 'forbidden');
  for (const method of fixture('contract').operations.filter(method => method !== 'end' && method !== 'release'))
    assert.notEqual(await codeOf({ method, session, tab }), 'forbidden', method);
});

test("nothing reaches the user's tab, or another session's", async () => {
  const [mine, theirs] = [await start('mine'), await start('theirs')];
  for (const method of ['attach', 'info', 'blank', 'show', 'hide', 'release', 'close', 'Runtime.evaluate']) {
    for (const tab of [1, theirs.tab]) assert.equal(await codeOf({ ...mine, method, tab }), 'not_leased', method);
    assert.equal(await codeOf({ ...theirs, method }, 'another relay'), 'not_leased', method);
  }
  assert.deepEqual(browser.commands, []);
});

test('commands leave at once, so that pipelined input keeps its order', async () => {
  const held = await start('typist');
  const methods = ['Input.dispatchKeyEvent', 'Input.insertText'];
  const replies = methods.map(method => send({ ...held, method }));
  assert.deepEqual(
    browser.commands,
    methods.map(method => `${held.tab} ${method}`),
  );
  await Promise.all(replies);
});

test("the extension's own pages are never attached", async () => {
  const held = await start('wanderer');
  browser.tabs.get(held.tab).url = chrome.runtime.getURL('extension/pages/approve.html');
  assert.equal(await codeOf({ ...held, method: 'attach' }), 'restricted');
  assert(!browser.attached.has(held.tab));
});

test('a remembered tab comes back only within one run of the browser', async () => {
  const { session, tab } = await start('returning');
  await send({ method: 'release', session, tab });
  assert(!browser.attached.has(tab));
  const resume = async run => (await send({ method: 'resume', session, params: { tab, run } })).result.tab?.id;
  assert.deepEqual([await resume('earlier'), await resume(state.profile.run)], [undefined, tab]);
});

test('Pause detaches, and the relay learns that the user had the tab', async () => {
  const held = await start('paused');
  const session = state.leases.sessions.get(held.session);
  await pauseSession(session, true);
  assert(!browser.attached.has(held.tab));
  for (const method of ['attach', 'open', 'readClipboard', 'Runtime.evaluate'])
    assert.equal(await codeOf({ ...held, method }), 'paused');
  await pauseSession(session, false);
  assert.equal((await send({ ...held, method: 'attach' })).result.private, true);
});

test('Stop holds against a stored grant and a new relay', async () => {
  const held = await start('stopped');
  await stopSession(state.leases.sessions.get(held.session));
  assert(!browser.attached.has(held.tab));
  for (const method of ['attach', 'open']) assert.equal(await codeOf({ ...held, method }), 'not_leased');
  const begun = await send({ method: 'begin', session: 'later', params: { client: held.session } }, 'new relay');
  assert.deepEqual(begun.result, { tabs: [], stopped: true });
  assert.equal(await codeOf({ method: 'resume', session: 'later', params: {} }, 'new relay'), 'stopped');
});
