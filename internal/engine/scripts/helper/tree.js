// Turns the DOM into the tree that a snapshot shows. On a large page, parts that did not change are reused.
import { changes, forgetChanges } from './changes.js';
import {
  collapse,
  flatChildren,
  flatParent,
  focusedElement,
  isFrame,
  ownElements,
  referencedBy,
  shadowOf,
  shorten,
} from './dom.js';
import { UNRENDERED_TAGS } from './names.js';
import { identifyingName, refFor } from './refs.js';
import { quote } from './render.js';
import { isEditingHost, isPassword, NAMED_BY_CONTENT, roleOf, statesOf, WIDGET_ROLES } from './roles.js';

/**
 * @typedef {{element: Element, head: string, ref: number, value: string, children: Item[]}} TreeNode
 * @typedef {TreeNode | string} Item
 * @typedef {{items: Item[], text: string}} Flow The items so far, and the run of inline text after them.
 */

/** Roles that say too little to be worth a line. */
const SILENT_ROLES = new Set([
  'code',
  'deletion',
  'emphasis',
  'insertion',
  'mark',
  'rowgroup',
  'strong',
  'subscript',
  'superscript',
  'time',
]);
/** Roles that get a ref only when something suggests that they can be used. */
const STRUCTURAL_ROLES = new Set(['blockquote', 'caption', 'cell', 'definition', 'listitem', 'paragraph', 'separator', 'term']);
const OPAQUE_TAGS = new Set(['audio', 'canvas', 'embed', 'frame', 'iframe', 'object', 'video']);
const USABLE_CURSORS = new Set(['pointer', 'grab', 'move']);
const MAX_NAME = 300;
const MAX_URL = 300;

/** @type {WeakMap<Element, {look: string, items: Item[]}>} */
let cache = new WeakMap();
/** Each field's state at the last walk: a script or the user can change it without a mutation. @type {Map<Element, string>} */
const fields = new Map();
/** @type {Set<Node>} */
let stale = new Set();
/** @type {Map<Element, Element[]>} */
let ownedBy = new Map();
/** @type {Set<Element>} */
let owned = new Set();
/** @type {Element | null} */
let focused = null;
/** The frames in the tree. @type {Set<Element>} */
export const shownFrames = new Set();

/** @param {boolean} reuse Trust the record of changes, which misses what CSS alone does far from them. */
export function buildTree(reuse) {
  const wasFocused = focused;
  focused = focusedElement();
  findOwners();
  if (reuse && !changes.unknown) markStale([wasFocused, focused]);
  else {
    cache = new WeakMap();
    fields.clear();
  }
  for (const frame of shownFrames) if (!reuse || !frame.checkVisibility()) shownFrames.delete(frame);
  /** @type {Flow} */
  const flow = { items: [], text: '' };
  const root = document.body ?? document.documentElement;
  if (root) visit(root, flow, 'auto', false);
  stale = new Set();
  forgetChanges();
  return endFlow(flow);
}

/** @param {Element} element */
function fieldState(element) {
  const { value, checked, indeterminate, selected } = /** @type {HTMLInputElement & HTMLOptionElement} */ (element);
  return `${checked}${indeterminate}${selected}${value}`;
}

/** @param {(Element | null)[]} alsoRestyled */
function markStale(alsoRestyled) {
  for (const element of alsoRestyled) if (element && element !== document.body) changes.restyled.add(element);
  for (const [field, state] of fields) {
    if (!field.isConnected) fields.delete(field);
    else if (fieldState(field) !== state) changes.edited.add(field);
  }
  for (const node of [...changes.edited, ...changes.restyled, ...ownedBy.keys()])
    for (
      let at = node instanceof ShadowRoot ? node.host : /** @type {Node | null} */ (node);
      at && !stale.has(at);
      at = flatParent(at)
    )
      stale.add(at);
}

function findOwners() {
  ownedBy = new Map();
  owned = new Set();
  for (const owner of document.querySelectorAll('[aria-owns]')) claim(owner);
}

/** @param {Element} owner */
function claim(owner) {
  /** @param {Element} target */
  const makesCycle = target => {
    for (let at = /** @type {Element | null} */ (owner); at; at = ownerOf(at) ?? flatParent(at)) if (at === target) return true;
    return false;
  };
  if (!owner.checkVisibility() || owner.closest('[aria-hidden=true]')) return;
  const targets = referencedBy(owner, 'aria-owns').filter(target => !owned.has(target) && !makesCycle(target));
  for (const target of targets) owned.add(target);
  ownedBy.set(owner, targets);
}

/** @param {Element} element */
const ownerOf = element => (owned.has(element) ? [...ownedBy].find(([, targets]) => targets.includes(element))?.[0] : undefined);

/** @param {Flow} flow */
function endFlow(flow) {
  const text = flow.text && collapse(flow.text);
  if (text) flow.items.push(text);
  flow.text = '';
  return flow.items;
}

/** @param {Element} element @param {Flow} flow @param {string} parentCursor @param {boolean} restyled */
function visit(element, flow, parentCursor, restyled) {
  const tag = element.localName;
  if (UNRENDERED_TAGS.has(tag) || ownElements.has(element)) return;
  const style = getComputedStyle(element);
  const { display } = style;
  const hasAttributes = element.hasAttributes();
  if (display === 'none' || (hasAttributes && (element.getAttribute('aria-hidden') === 'true' || element.hasAttribute('inert'))))
    return;
  const { cursor, visibility } = style;
  const look = display + visibility + cursor;
  restyled ||= changes.restyled.has(element);
  const known = restyled || stale.has(element) ? undefined : cache.get(element);
  let items = known?.look === look ? known.items : undefined;
  if (!items) {
    const shown = visibility === 'visible';
    const role = shown ? roleOf(element) : '';
    const usable = shown && ((cursor !== parentCursor && USABLE_CURSORS.has(cursor)) || (hasAttributes && invitesUse(element)));
    const plain = !usable && (role ? SILENT_ROLES.has(role) : !(shown && OPAQUE_TAGS.has(tag)));
    const inline = (display === 'inline' || display === 'contents') && tag !== 'br';
    if (plain && inline) return visitChildren(element, flow, cursor, shown, restyled);
    /** @type {Flow} */
    const inner = { items: [], text: '' };
    if (inline || !element.firstElementChild || style.contentVisibility !== 'hidden')
      visitChildren(element, inner, cursor, shown, restyled);
    items = plain ? block(element, endFlow(inner), cursor) : describe(element, role, usable, endFlow(inner));
    cache.set(element, { look, items });
  }
  endFlow(flow);
  for (const item of items) flow.items.push(item);
}

/** @param {Element} element */
const invitesUse = element =>
  element !== document.body &&
  (element.hasAttribute('onclick') ||
    element.getAttribute('draggable') === 'true' ||
    Number(element.getAttribute('tabindex') ?? -1) >= 0);

/** @param {Element} element @param {Flow} flow @param {string} cursor @param {boolean} shown @param {boolean} restyled */
function visitChildren(element, flow, cursor, shown, restyled) {
  const tag = element.localName;
  if (OPAQUE_TAGS.has(tag) || tag === 'textarea') return;
  const root = shadowOf(element);
  if (root) for (const owner of root.querySelectorAll('[aria-owns]')) claim(owner);
  const folded = tag === 'details' && !element.hasAttribute('open');
  /** @param {Node} child */
  const add = child => {
    if (folded && child.nodeName !== 'SUMMARY') return;
    if (child.nodeType === Node.TEXT_NODE) flow.text += shown ? child.nodeValue : '';
    else if (child instanceof Element && !owned.has(child)) visit(child, flow, cursor, restyled);
  };
  if (root || tag === 'slot') for (const child of flatChildren(element)) add(child);
  else for (let child = element.firstChild; child; child = child.nextSibling) add(child);
  for (const target of ownedBy.get(element) ?? []) visit(target, flow, cursor, restyled);
}

/**
 * A block of text alone gets a ref, because a listener may make it clickable with no sign of that.
 * @param {Element} element @param {Item[]} items @param {string} cursor @returns {Item[]}
 */
function block(element, items, cursor) {
  if (element instanceof HTMLPreElement && items.every(item => typeof item === 'string'))
    return items.length ? [element.innerText.trim()] : [];
  const [only] = items;
  const bare =
    items.length !== 1 ||
    typeof only !== 'string' ||
    cursor === 'pointer' ||
    element.closest('label, button, [role], [contenteditable]:not([contenteditable=false])')?.matches(TEXT_HOLDERS);
  if (bare || element === document.body) return items;
  return [
    { element, head: 'generic', ref: refFor(element, roleOf(element), identifyingName(element, '')), value: '', children: items },
  ];
}

const TEXT_HOLDERS = 'label, button, [contenteditable], [role=button], [role=link], [role=option], [role=menuitem], [role=tab]';

/** @param {Element} element @param {string} role @param {boolean} usable @param {Item[]} children @returns {Item[]} */
function describe(element, role, usable, children) {
  const textOnly = children.every(child => typeof child === 'string');
  const tag = element.localName;
  const name = identifyingName(element, role);
  // A block of an editor can be typed into.
  const structural =
    !usable &&
    !name &&
    STRUCTURAL_ROLES.has(role) &&
    !(role === 'listitem' && textOnly) &&
    !(/** @type {HTMLElement} */ (element).isContentEditable);
  if (structural && role === 'cell') {
    if (textOnly)
      return [{ element, head: children.length ? `cell ${quote(children.join(' '))}` : 'cell', ref: 0, value: '', children: [] }];
    if (children.length === 1) return children;
  }
  const widget = WIDGET_ROLES.has(role);
  if (!children.length && !name && !widget && !usable && !OPAQUE_TAGS.has(tag) && !KEPT_EMPTY.has(role)) return [];
  // A pointer cursor on a label or a wrapper adds nothing to the control inside.
  if (
    !role &&
    usable &&
    !name &&
    children.length === 1 &&
    !textOnly &&
    !invitesUse(element) &&
    /** @type {TreeNode} */ (children[0]).ref
  )
    return children;

  let head = role || (OPAQUE_TAGS.has(tag) ? (isFrame(element) ? 'iframe' : tag) : 'generic');
  if (name) head += ` ${quote(shorten(name, MAX_NAME))}`;
  if (widget || role === 'heading' || (role && element.hasAttributes())) head += stateMarks(element, role);
  if (usable && !widget) head += ' [clickable]';
  if (element === focused && widget) head += ' [active]';
  if (isFrame(element)) shownFrames.add(element);
  if ('form' in element && 'value' in element) fields.set(element, fieldState(element));

  if (name.length <= MAX_NAME && repeatsName(children, name, role)) children = [];
  const value = shownValue(element, role, textOnly);
  if (value && textOnly) children = [];
  const href = role === 'link' && element.getAttribute('href');
  if (href && !/^(#$|javascript:)/.test(href))
    children = [{ element, head: '/url', ref: 0, value: shorten(href, MAX_URL), children: [] }, ...children];
  return [{ element, head, ref: structural ? 0 : refFor(element, role, name), value, children }];
}

const KEPT_EMPTY = new Set(['cell', 'columnheader', 'img', 'meter', 'progressbar', 'separator']);

/** @param {Item[]} children @param {string} name @param {string} role @returns {boolean} */
function repeatsName(children, name, role) {
  if (!name || !NAMED_BY_CONTENT.has(role)) return false;
  return children.every(child =>
    typeof child === 'string'
      ? name.includes(child)
      : /^(img|generic)\b(?!.*\[clickable)/.test(child.head) && repeatsName(child.children, name, role),
  );
}

/** @param {Element} element @param {string} role */
function stateMarks(element, role) {
  let marks = '';
  for (const [state, value] of Object.entries(statesOf(element, role)))
    if (value) marks += value === true ? ` [${state}]` : ` [${state}=${value}]`;
  return marks;
}

/** @param {Element} element @param {string} role @param {boolean} textOnly */
function shownValue(element, role, textOnly) {
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return [...(element.files ?? [])].map(file => file.name).join(', ');
    if (['button', 'checkbox', 'radio', 'switch'].includes(role)) return '';
    return isPassword(element) && element.value ? '(hidden)' : element.value;
  }
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (textOnly && isEditingHost(element)) return /** @type {HTMLElement} */ (element).innerText.trim();
  return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? '';
}
