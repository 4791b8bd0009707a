// What a person saw and no tree shows: a message that came and went, the browser's word on an invalid field, and the selection.
import { onChange } from './changes.js';
import { collapse, shorten } from './dom.js';
import { nameOf } from './names.js';
import { refFor } from './refs.js';
import { quote } from './render.js';
import { roleOf } from './roles.js';
import { selectedText } from './selection.js';
import { lookAfresh, veilOn, veilOverPlace } from './sight.js';

const LIVE =
  '[role=alert], [role=status], output, [aria-live]:not([aria-live=off]), [class*=toast i], [class*=snackbar i], [class*=notification i]';
const MAX_KEPT = 5;
/** A longer text is a part of the page, not a message. */
const MAX_LENGTH = 300;
const RECORDS_READ = 200;

/** The latest messages, each with the region that showed it. @type {Map<string, HTMLElement>} */
const messages = new Map();
/** @type {Map<HTMLInputElement, string>} */
const complaints = new Map();
/** @type {Set<Element>} */
const unread = new Set();

onChange(records => {
  const waiting = unread.size > 0;
  for (const { target, addedNodes } of records.slice(0, RECORDS_READ)) {
    const around = (target instanceof Element ? target : target.parentElement)?.closest(LIVE);
    if (around) unread.add(around);
    else if (addedNodes.length <= MAX_KEPT)
      for (const node of addedNodes) {
        const region = node instanceof Element && (node.matches(LIVE) ? node : node.querySelector(LIVE));
        if (region) unread.add(region);
      }
  }
  if (!waiting && unread.size) setTimeout(readRegions); // Reading at once would make the browser lay the page out early.
});

function readRegions() {
  for (const region of unread) {
    const text = region instanceof HTMLElement && isOnShow(region) ? collapse(region.innerText) : '';
    if (!text || text.length > MAX_LENGTH) continue;
    // A count or a progress line would fill the list with itself.
    for (const old of messages.keys()) if (old.replace(/\d+/g, '') === text.replace(/\d+/g, '')) messages.delete(old);
    messages.set(text, /** @type {HTMLElement} */ (region));
    if (messages.size > MAX_KEPT) messages.delete([...messages.keys()][0]);
  }
  unread.clear();
  lookAfresh();
}

/**
 * Many regions are for screen readers alone. A toast may be sliding in, so only what is far off counts as off screen.
 * @param {Element} region
 */
function isOnShow(region) {
  const box = region.getBoundingClientRect();
  const far = veilOverPlace(box, region) && Math.min(box.left, box.top) < -innerWidth;
  return (
    region.checkVisibility({ visibilityProperty: true }) &&
    (box.width > 1 || box.height > 1) &&
    !far &&
    /^(marked)?$/.test(veilOn(region))
  );
}

let submitting = false;
/** Pages also check their forms at every key, which stops nothing. @param {Event} event */
const noteAttempt = event => {
  submitting = !(event instanceof KeyboardEvent) || event.key === 'Enter';
};
for (const type of ['click', 'keydown']) addEventListener(type, noteAttempt, { capture: true, passive: true });
for (const type of ['input', 'submit']) addEventListener(type, () => (submitting = false), { capture: true, passive: true });
addEventListener(
  'invalid',
  ({ target }) => {
    const field = /** @type {HTMLInputElement} */ (target);
    if (submitting && complaints.size < MAX_KEPT) complaints.set(field, field.validationMessage);
  },
  { capture: true, passive: true },
);

/** What the agent has been shown already. @type {Set<string>} */
let told = new Set();
let toldSelected = '';

/** Lines for the head of a snapshot. Each thing is told once. @param {boolean} whole The snapshot is no diff. */
export function takeNotices(whole) {
  readRegions();
  const lines = [];
  for (const [field, why] of complaints) {
    if (!field.isConnected || field.validity.valid) continue;
    const role = roleOf(field);
    const label = `${role} ${quote(shorten(nameOf(field, role), 80))} [ref=e${refFor(field)}]`;
    lines.push(`# the form was not sent, as ${label} is invalid: ${quote(shorten(why, MAX_LENGTH))}`);
  }
  const standing = new Set();
  for (const [text, region] of messages)
    if (region.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && collapse(region.innerText).includes(text))
      standing.add(text);
    else if (!told.has(text)) lines.push(`# came and went: ${quote(text)}`);
  told = standing;
  const selected = selectedText();
  if (selected.trim() && (whole || selected !== toldSelected)) lines.push(`# selected: ${quote(shorten(selected, MAX_LENGTH))}`);
  toldSelected = selected;
  complaints.clear();
  messages.clear();
  return lines;
}
