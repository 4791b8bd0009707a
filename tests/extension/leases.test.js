import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Leases } from '../../extension/worker/leases.js';

const notLeased = { code: 'not_leased' };

/** Three sessions, two of them of one client; the first holds tab 7. */
function setUp() {
  const sessions = ['editor', 'editor', 'shell'].map((client, i) => ({ id: `s${i}`, relay: `r${i}`, client }));
  const [first, sibling, stranger] = sessions;
  const leases = new Leases({ sessions });
  return { leases, first, sibling, stranger, lease: leases.add(first, 7, { lent: true }) };
}

test('a session is known only to its own relay', () => {
  const { leases, first } = setUp();
  assert.equal(leases.session('r0', 's0'), first);
  for (const id of ['s1', 'unknown', undefined]) assert.throws(() => leases.session('r0', id), notLeased);
});

test('a tab has one holder', () => {
  const { leases, first, sibling, lease } = setUp();
  assert.equal(leases.usable(first, 7), lease);
  assert.throws(() => leases.usable(first, undefined), notLeased);
  assert.throws(() => leases.usable(sibling, 7), notLeased);
  assert.throws(() => leases.add(sibling, 7, { lent: true }), notLeased);
  assert.equal(leases.resume(sibling, 7), undefined);
});

test('a tab that the user has is held, but not usable', () => {
  for (const hand of [
    ({ first }) => Object.assign(first, { paused: true }),
    ({ lease }) => Object.assign(lease, { helping: true }),
  ]) {
    const state = setUp();
    hand(state);
    assert.equal(state.leases.held(state.first, 7), state.lease);
    assert.throws(() => state.leases.usable(state.first, 7), { code: 'paused' });
  }
});

test('only the client that last held a tab may come back to it', () => {
  const { leases, first, sibling, stranger, lease } = setUp();
  leases.release(lease);
  assert.throws(() => leases.held(first, 7), notLeased);
  assert.equal(leases.resume(stranger, 7), undefined);
  assert.equal(leases.resume(sibling, 7).lent, true);
  leases.release(leases.held(sibling, 7));
  leases.release(leases.add(stranger, 7, { lent: true }));
  assert.equal(leases.resume(first, 7), undefined);
});

test('a closed tab cannot be resumed', () => {
  const { leases, first, lease } = setUp();
  leases.release(lease);
  leases.closed(7);
  assert.equal(leases.resume(first, 7), undefined);
});

test('a discarded tab keeps the id that the relay knows', () => {
  const { leases, first, lease } = setUp();
  leases.replaced(7, 8);
  assert.equal(leases.held(first, 7).tabId, 8);
  assert.throws(() => leases.held(first, 8), notLeased);
  leases.release(lease);
  leases.replaced(8, 9);
  assert.equal(leases.resume(first, 7).tabId, 9);
});

test('everything survives a restart of the worker', () => {
  const { leases, stranger } = setUp();
  leases.release(leases.add(stranger, 8, { lent: false }));
  assert.deepEqual(new Leases(structuredClone(leases.toJSON())), leases);
});
