// What has changed in the DOM, and when. The observer runs only while the page is being worked on.

const IDLE_MS = 120_000;
/** Beyond this many changed nodes, a fresh walk is as cheap as the bookkeeping. */
const MAX_TRACKED = 20_000;

export const changes = {
  count: 0,
  lastAt: 0,
  /** When an action last ended with the page at rest. */
  quietAt: 0,
  /** Nodes whose children or text changed since the last look. @type {Set<Node>} */
  edited: new Set(),
  /** Elements whose attributes changed, which may restyle all below them. @type {Set<Node>} */
  restyled: new Set(),
  /** Set when the two sets do not tell the whole story. */
  unknown: true,
};

const observer = new MutationObserver(noteRecords);
/** @type {WeakSet<Node>} */
let observed = new WeakSet();
/** @type {Set<WeakRef<ShadowRoot>>} */
const observedRoots = new Set();
let idleTimer = 0;

/** @type {((records: MutationRecord[]) => void)[]} */
const followers = [];

/** @param {(records: MutationRecord[]) => void} follower */
export const onChange = follower => followers.push(follower);

/** @param {MutationRecord[]} records */
function noteRecords(records) {
  if (!records.length) return;
  for (const follower of followers) follower(records);
  noteMovement();
  if (changes.edited.size + changes.restyled.size + records.length > MAX_TRACKED) changes.unknown = true;
  if (changes.unknown) return;
  for (const { type, target, addedNodes, removedNodes } of records) {
    (type === 'attributes' ? changes.restyled : changes.edited).add(target);
    if ([target, target.parentNode, ...addedNodes, ...removedNodes].some(isStylesheet)) changes.unknown = true;
  }
}

/** @param {Node | null} node */
const isStylesheet = node => node instanceof HTMLStyleElement || node instanceof HTMLLinkElement;

function noteMovement() {
  changes.count++;
  changes.lastAt = performance.now();
}

/** @param {Document | ShadowRoot} root */
export function observe(root) {
  if (observed.has(root)) return;
  observed.add(root);
  if (root instanceof ShadowRoot) observedRoots.add(new WeakRef(root));
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

/** The shadow roots that have been looked into. */
export function* shadowRoots() {
  for (const weak of observedRoots) {
    const root = weak.deref();
    if (root) yield root;
    else observedRoots.delete(weak);
  }
}

/** Whether the page was changing a moment ago for reasons of its own. */
export const isRestless = () => changes.lastAt > changes.quietAt && performance.now() - changes.lastAt < 60;

export function wake() {
  if (!observed.has(document)) {
    observe(document);
    addEventListener('scroll', noteMovement, { capture: true, passive: true });
    noteMovement();
  }
  noteRecords(observer.takeRecords());
  clearTimeout(idleTimer);
  idleTimer = setTimeout(rest, IDLE_MS);
}

export function rest() {
  observer.disconnect();
  removeEventListener('scroll', noteMovement, { capture: true });
  observed = new WeakSet();
  observedRoots.clear();
  forgetChanges();
  changes.unknown = true;
}

export function forgetChanges() {
  changes.edited.clear();
  changes.restyled.clear();
  changes.unknown = false;
}
