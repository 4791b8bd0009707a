// Turns what the relay tells of tabs into objects and events.
import { fail } from './channel.js';
import { arrivals } from './context.js';
import { forgetRecent } from './emitter.js';
import { holdElements } from './evaluate.js';
import { addFrame } from './frame.js';
import { handleOf } from './handles.js';
import { makeChooser, makeDialog, makeDownload, makeMessage, makeWebError, pageErrorOf } from './happenings.js';
import { enterRequest } from './network.js';
import { measure, pageOf } from './page.js';
import { answerCall, inheritPreloads } from './preloads.js';
import { ask, context, POLL_MS, poll, Tab, tabs, watch } from './tabs.js';
import { sleep } from './timers.js';

/** @typedef {import('./channel.js').Options} Options */

/** How long a popup may stay blank, or be on its way, before it is announced as it is. */
const [BLANK_MS, ARRIVAL_MS] = [300, 10_000];

/** @param {string} name @param {string} url @param {Tab} [opener] */
export function addTab(name, url, opener) {
  const tab = new Tab(name, opener);
  tab.object = pageOf(tab);
  addFrame(tab, '', url || 'about:blank');
  tabs.set(name, tab);
  return tab;
}

/** @param {Tab} tab */
async function announceTab(tab) {
  for (const began = Date.now(); !tab.closed; await sleep(POLL_MS)) {
    await poll(tab);
    const { url, pending } = tab.main;
    if (!tab.opener || !/^(about:blank)?$/.test(url) || Date.now() - began > (pending ? ARRIVAL_MS : BLANK_MS)) break;
  }
  tab.viewport = tab.opener?.viewport ?? null;
  if (!tab.opener) await measure(tab);
  await inheritPreloads(tab).catch(() => {}); // Its site may not be acted on.
  tab.opener?.emit('popup', tab.object);
  context.emit('page', tab.object);
  watch();
}

let listedBefore = false;

/** @param {Options[]} listed */
export function takeTabs(listed) {
  for (const { Name, Opener, URL } of listed) {
    if (tabs.has(Name)) continue;
    const tab = addTab(Name, URL, tabs.get(Opener));
    if (listedBefore) arrivals.set(Name, announceTab(tab));
  }
  listedBefore = true;
  for (const tab of tabs.values()) {
    if (listed.some(({ Name }) => Name === tab.name)) continue;
    tabs.delete(tab.name);
    tab.closed = true;
    tab.emit('close', tab.object);
    context.emit('pageclose', tab.object);
  }
}

/** @param {Tab} tab @param {Options[]} states @param {boolean} quiet */
function takeFrames(tab, states, quiet) {
  for (const frame of [...tab.frames.values()].reverse()) {
    if (states.some(({ ID }) => ID === frame.id)) continue;
    frame.detached = tab.frames.delete(frame.id);
    tab.announce('framedetached', frame.object);
  }
  for (const { ID, Parent, Name, URL, Documents, Moves, Pending, Parsed, Loaded } of states) {
    const attached = !tab.frames.has(ID);
    const frame = tab.frames.get(ID) ?? addFrame(tab, ID, '');
    const before = frame.documents === Documents ? { ...frame } : { ...frame, parsed: false, loaded: false };
    Object.assign(frame, { name: Name, url: URL || frame.url, documents: Documents, moves: Moves, pending: Pending });
    Object.assign(frame, { parent: ID ? Parent : undefined, parsed: Parsed, loaded: Loaded });
    if (quiet) continue;
    if (attached) tab.announce('frameattached', frame.object);
    if (Moves !== before.moves && URL) tab.announce('framenavigated', frame.object);
    if (!ID && Parsed && !before.parsed) tab.emit('domcontentloaded', tab.object);
    if (!ID && Loaded && !before.loaded) {
      tab.emit('load', tab.object);
      context.emit('pageload', tab.object);
    }
  }
}

/** @param {Tab} tab @param {Options} logged @param {boolean} quiet */
function takeRequest(tab, logged, quiet) {
  const { told, request, response } = enterRequest(tab, logged);
  const { Failure, Ended } = logged;
  const due = { request: true, response, requestfailed: Failure, requestfinished: Ended && !Failure };
  for (const [event, happened] of Object.entries(due)) {
    if (!happened || told.has(event)) continue;
    told.add(event);
    if (!quiet) tab.announce(event, event === 'response' ? response : request);
  }
}

/** @param {Tab} tab @param {Options} message */
function takeMessage(tab, message) {
  if (!message.Uncaught) return tab.announce('console', makeMessage({ ...message, tab }));
  const error = pageErrorOf(message);
  tab.emit('pageerror', error);
  context.emit('weberror', makeWebError({ tab, error }));
}

/** @param {Tab} tab @param {Options | null} dialog */
function takeDialog(tab, dialog) {
  const before = tab.dialog;
  if (before?.number === dialog?.Number) return;
  tab.dialog = dialog
    ? { number: dialog.Number, heard: tab.isHeard('dialog'), object: makeDialog({ ...dialog, tab }) }
    : undefined;
  if (before) forgetRecent(({ value }) => value === before.object);
  if (before) tab.announce('dialogclosed', before.object);
  if (tab.dialog) tab.announce('dialog', tab.dialog.object);
}

/** isMultiple() and element() cannot wait, so they are fetched first. @param {Tab} tab */
async function announceChooser(tab) {
  const { place, element, multiple } = await ask(tab, 'chooser');
  const at = { document: place.document, element };
  const held = element ? await holdElements({ tab, frame: place.frame, source: '' }, { at }) : [];
  tab.emit('filechooser', makeChooser({ tab, multiple, input: held.map(handleOf)[0] }));
}

/** @param {Options} news As news.go has it. */
export function takeNews({ Tab: name, Quiet, Frames, Dialog, Choosers, Requests, Console, Downloads, Calls }) {
  const tab = tabs.get(name);
  if (!tab) return;
  const isNew = (/** @type {Options} */ { Frame }) => !tab.frames.has(Frame);
  if (Requests?.some(isNew)) takeFrames(tab, Frames, Quiet);
  for (const logged of Requests ?? []) takeRequest(tab, logged, Quiet);
  takeFrames(tab, Frames, Quiet);
  for (const message of Console ?? []) takeMessage(tab, message);
  for (const download of Quiet ? [] : (Downloads ?? [])) tab.announce('download', makeDownload({ ...download, tab }));
  if (Choosers > tab.choosers && !Quiet) tab.choosing = announceChooser(tab).catch(() => {}); // It is gone already.
  tab.choosers = Choosers;
  takeDialog(tab, Dialog);
  for (const { place, value } of Calls ?? []) for (const call of value) answerCall(tab, place, call).catch(fail);
}
