// Closed shadow roots and the page's listeners are invisible to scripts, so the relay asks the browser. This says what to ask about,
// and keeps the answers.
import { changes } from './changes.js';
import { frameOwners, ownElements, rememberClosedRoot, shadowOf } from './dom.js';
import { handleFor } from './refs.js';

/** Asking about every div would cost more than the snapshot, and one with content of its own is rarely a host. */
const PLAIN_PER_LOOK = 250;
const EMPTY_PER_LOOK = 1000;
const PLAIN_HOSTS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);

/** What each element looked like when it was asked about; a root may be attached later. @type {WeakMap<Element, number>} */
const asked = new WeakMap();

/** Those that the relay has yet to ask about. @type {Element[]} */
const found = [];

/** @param {boolean} everywhere */
export function takeHosts(everywhere) {
  if (!found.length) findHosts(everywhere);
  return found.splice(0);
}

let surveyedAt = -1;

/** Says whether there is anything to ask about. @param {boolean} everywhere Look beyond what changed. */
export function needsSurvey(everywhere) {
  const changed = everywhere && surveyedAt !== changes.count;
  if (everywhere) surveyedAt = changes.count;
  return findHosts(everywhere) || changed;
}

/** @param {boolean} everywhere */
function findHosts(everywhere) {
  const budget = { plain: PLAIN_PER_LOOK, empty: EMPTY_PER_LOOK };
  /** @type {Node[]} */
  const scopes = everywhere || changes.unknown ? [document] : [...changes.edited].filter(node => node.isConnected);
  const visited = new Set();
  for (const scope of scopes) {
    if (visited.has(scope)) continue;
    const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const element = /** @type {HTMLElement} */ (walker.currentNode);
      if (scope !== document) visited.add(element);
      const name = element.localName;
      const custom = name.includes('-');
      if ((!custom && !PLAIN_HOSTS.has(name)) || ownElements.has(element)) continue;
      const root = shadowOf(element);
      if (root) {
        scopes.push(root);
        continue;
      }
      const kind = element.firstChild ? 'plain' : 'empty';
      const look = custom || kind === 'empty' ? element.offsetHeight * 2 + Number(custom && element.matches(':defined')) : -1;
      if (asked.get(element) === look) continue;
      asked.set(element, look);
      if (custom || (look !== 0 && budget[kind]-- > 0)) found.push(element);
    }
  }
  return found.length > 0;
}

/** @param {ShadowRoot} root */
export function adoptRoot(root) {
  rememberClosedRoot(root);
  changes.restyled.add(root.host);
  changes.edited.add(root);
}

/** Takes the element that holds a frame, with every closed root around it. @param {Element} owner */
export function adoptFrame(owner) {
  frameOwners.add(owner);
  for (let root = owner.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode())
    if (!shadowOf(root.host)) adoptRoot(root);
  return handleFor(owner);
}

/** @type {WeakSet<Node>} */
const listening = new WeakSet();
let anyListens = false;

/** @param {Node[]} nodes Those with a listener for clicks. */
export function adoptListeners(...nodes) {
  for (const node of nodes) {
    if (node === document || node === document.body || node === document.documentElement) continue;
    listening.add(node);
    changes.restyled.add(node);
    anyListens = true;
  }
}

/** @param {Element} element */
export const hasListener = element => anyListens && listening.has(element);
