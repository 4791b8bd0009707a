// What a snapshot says of one element, given what is inside it.
import { collapse, isFrame, referencedBy, shorten } from './dom.js';
import { editableText } from './editable.js';
import { STRUCK } from './flow.js';
import { hasListener } from './hosts.js';
import { iconHint } from './icons.js';
import { identifyingName, refFor } from './refs.js';
import { quote } from './render.js';
import { isEditingHost, isPassword, NAMED_BY_CONTENT, statesOf, WIDGET_ROLES } from './roles.js';
import { veilOn } from './sight.js';

/**
 * @typedef {import('./tree.js').Item} Item
 * @typedef {import('./tree.js').TreeNode} TreeNode
 * @typedef {{role: string, usable: boolean, hidden: boolean, inert: boolean, censored: boolean, active: boolean}} Findings
 *   `censored` means that text inside it was left out as unseen.
 */

/** Roles that get a ref only when something suggests that they can be used. */
const STRUCTURAL_ROLES = new Set(['blockquote', 'caption', 'cell', 'definition', 'listitem', 'paragraph', 'separator', 'term']);
const KEPT_EMPTY = new Set(['cell', 'columnheader', 'img', 'meter', 'progressbar', 'separator']);
const WITHOUT_VALUE = new Set(['cell', 'checkbox', 'heading', 'link', 'listitem', 'paragraph', 'row']);
const TEXT_ROLES = new Set(['combobox', 'searchbox', 'spinbutton', 'textbox']);
export const OPAQUE_TAGS = new Set(['audio', 'canvas', 'embed', 'frame', 'iframe', 'object', 'video']);
const TEXT_HOLDERS =
  'a[href], label, button, [contenteditable], [role=button], [role=link], [role=option], [role=menuitem], [role=tab]';
const MAX_NAME = 300;
/** Enough to tell what a hidden control is, and too little to instruct anyone. */
const MAX_HIDDEN_NAME = 40;
const MAX_COMPLAINT = 150;
const MAX_URL = 300;
const MAX_SUGGESTIONS = 20;

/** @param {Item[]} items */
export const onlyText = items => items.every(item => typeof item === 'string');

/** @param {Element} element */
export const invitesUse = element =>
  element !== document.body &&
  (element.hasAttribute('onclick') ||
    element.getAttribute('draggable') === 'true' ||
    Number(element.getAttribute('tabindex') ?? -1) >= 0);

/**
 * A block of text alone gets a ref, because a listener far above may make it clickable.
 * @param {Element} element
 * @param {Item[]} items
 * @returns {Item[]}
 */
export function describeBlock(element, items) {
  const bare =
    items.length !== 1 ||
    typeof items[0] !== 'string' ||
    element === document.body ||
    element.closest('a[href], label, button, [role], [contenteditable]:not([contenteditable=false])')?.matches(TEXT_HOLDERS);
  if (bare) return items;
  return [{ element, head: 'generic', ref: refFor(element), value: '', children: items }];
}

/** Calendars and grids often take the clicks of all their cells in one place. @param {Element} cell */
function isInListeningTable(cell) {
  for (let at = cell.parentElement, level = 0; at && at !== document.body && level < 5; at = at.parentElement, level++)
    if (hasListener(at)) return true;
  return false;
}

/** @param {Element} element @param {Findings} findings @param {Item[]} children @returns {Item[]} */
export function describe(element, findings, children) {
  const { role, usable, hidden, censored } = findings;
  const textOnly = onlyText(children);
  const tag = element.localName;
  const widget = WIDGET_ROLES.has(role);
  const identity = identifyingName(element, role);
  // Text for screen readers may name a control or a column, but is no part of a heading.
  const name = censored && /^(heading|tooltip)$/.test(role) ? shownText(children) : identity;
  const structural =
    !usable &&
    !name &&
    STRUCTURAL_ROLES.has(role) &&
    !(role === 'listitem' && textOnly) &&
    !(/** @type {HTMLElement} */ (element).isContentEditable); // A block of an editor can be typed into.
  if (role === 'cell' && !name && textOnly) {
    const ref = !structural || isInListeningTable(element) ? refFor(element, role, identity) : 0;
    const text = children.join(children.length > 1 && element.querySelector('br, hr') ? '\n' : ' ');
    const head = (text ? `cell ${quote(text)}` : 'cell') + (usable ? ' [clickable]' : '');
    return [{ element, head, ref, value: '', children: [] }];
  }
  if (structural && role === 'cell' && children.length === 1) return children;
  if (!children.length && !name && !widget && !usable && !OPAQUE_TAGS.has(tag) && !KEPT_EMPTY.has(role)) return [];
  if (hidden && role === 'link' && name.length === 1) return []; // The sign beside a heading that shows on hover.
  const [first] = children;
  if (!role && usable && !name && children.length === 1 && typeof first !== 'string' && first.ref) {
    if (first.head === 'generic') children = first.children;
    else if (!invitesUse(element)) return children; // A label or a wrapper adds nothing to the control inside.
  }

  let head = role || (OPAQUE_TAGS.has(tag) ? (isFrame(element) ? 'iframe' : tag) : 'generic');
  if (name) head += ` ${quote(shorten(name, hidden ? MAX_HIDDEN_NAME : MAX_NAME))}`;
  if (widget || role === 'heading' || (role && element.hasAttributes())) head += stateMarks(element, role);
  if (!name && !children.length && (usable || widget) && !TEXT_ROLES.has(role) && tag !== 'input')
    head += markOf('icon', iconHint(element));
  if (usable && !widget) head += ' [clickable]';
  if (hidden && (name || !children.length)) head += ' [hidden]';
  if (findings.inert && widget) head += ' [inert]';
  if (widget && findings.active) head += ' [active]';

  if (name.length <= MAX_NAME && repeatsName(children, name, role)) children = [];
  const value = WITHOUT_VALUE.has(role) && !element.hasAttribute('contenteditable') ? '' : shownValue(element, role, textOnly);
  if (value && textOnly) children = [];
  if (widget) children = [...properties(element, role, name, value), ...children];
  if (widget && censored && !hidden) children = [...tooltipOf(element, name), ...children];
  return [{ element, head, ref: structural ? 0 : refFor(element, role, identity), value, children }];
}

/** @param {Item[]} items */
const shownText = items =>
  items
    .map(item =>
      typeof item === 'string' ? item : item.head.includes(' [hidden]') ? '' : (item.head.match(/"(.*)"/)?.[1] ?? ''),
    )
    .filter(Boolean)
    .join(' ');

/** @param {Item[]} children @param {string} name @param {string} role @returns {boolean} */
function repeatsName(children, name, role) {
  if (!name || !NAMED_BY_CONTENT.has(role)) return false;
  return children.every(child =>
    typeof child === 'string'
      ? name.includes(child) || (!child.includes(STRUCK) && letters(name).includes(letters(child)))
      : /^(img|generic|paragraph)\b(?!.*\[clickable)/.test(child.head) && repeatsName(child.children, name, role),
  );
}

/** @param {string} text */
const letters = text => text.replace(/\[hidden:|[^\p{L}\p{N}]/gu, '').toLowerCase();

/** @param {string} state @param {unknown} value */
const markOf = (state, value) => (!value ? '' : value === true ? ` [${state}]` : ` [${state}=${value}]`);

/** @param {Element} element @param {string} role */
function stateMarks(element, role) {
  let marks = '';
  /** @type {Record<string, unknown>} */
  const states = statesOf(element, role);
  for (const state in states) if (states[state]) marks += markOf(state, states[state]);
  if (role === 'textbox') marks += markOf('multiline', element.matches('textarea, [aria-multiline=true]'));
  if (TEXT_ROLES.has(role)) return marks + markOf('readonly', element.matches('[readonly], [aria-readonly=true]'));
  return /^(grid|table|treegrid|list|listbox|feed|tree)$/.test(role) ? marks + markOf('rows', shareOfRows(element)) : marks;
}

/** For a table or a list that draws only some of its rows. @param {Element} element */
function shareOfRows(element) {
  const counted = element.getAttribute('aria-rowcount');
  const total = Number(counted ?? element.querySelector('[aria-setsize]:not([aria-level])')?.getAttribute('aria-setsize'));
  if (!total) return '';
  const rows = [...element.querySelectorAll(counted ? 'tr, [role=row]' : '[aria-setsize]')];
  const drawn = new Set(rows.map(row => row.getAttribute('aria-rowindex') ?? row)).size; // A row may be drawn in parts.
  return total < 0 ? `${drawn} of more` : drawn < total ? `${drawn} of ${total}` : '';
}

/**
 * The lines below a control that start with a slash.
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 * @param {string} value
 */
function properties(element, role, name, value) {
  /** @param {string} head @param {string} text @returns {TreeNode[]} */
  const line = (head, text) => (text ? [{ element, head, ref: 0, value: shorten(text, MAX_URL), children: [] }] : []);
  if (role === 'link') return line('/url', (element.getAttribute('href') ?? '').replace(/^(#$|javascript:.*)/s, ''));
  if (!TEXT_ROLES.has(role)) return [];
  const placeholder = (element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder') ?? '').trim();
  const list = element instanceof HTMLInputElement ? element.list : null;
  const options = [...(list?.options ?? [])].map(option => option.value);
  const more = options.length > MAX_SUGGESTIONS ? ', …' : '';
  return [
    ...line('/placeholder', value || placeholder === name ? '' : placeholder),
    ...line('/error', element.ariaInvalid === 'true' ? shorten(complaintAbout(element), MAX_COMPLAINT) : ''),
    ...line('/suggestions', options.slice(0, MAX_SUGGESTIONS).join(', ') + more),
  ];
}

/** Of a control whose words are unseen, a person has only the icon and this. @param {Element} element @param {string} name */
function tooltipOf(element, name) {
  const title = collapse(element.getAttribute('title') ?? '');
  if (letters(name).includes(letters(title))) return [];
  return [{ element, head: '/title', ref: 0, value: shorten(title, MAX_HIDDEN_NAME), children: [] }];
}

/** Pages often draw only a red sign, and keep the words for its tooltip. @param {Element} field */
function complaintAbout(field) {
  const unseen = [...referencedBy(field, 'aria-errormessage'), ...referencedBy(field, 'aria-describedby')].filter(
    words => words.checkVisibility() && veilOn(words),
  );
  return collapse(unseen.map(words => words.textContent).join(' ')) || (Reflect.get(field, 'validationMessage') ?? '');
}

/** @param {Element} element @param {string} role @param {boolean} textOnly */
function shownValue(element, role, textOnly) {
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return [...(element.files ?? [])].map(file => file.name).join(', ');
    if (['button', 'checkbox', 'radio', 'switch'].includes(role)) return '';
    if (element.type === 'range' && element.ariaValueText && element.ariaValueText !== element.value)
      return `${element.value} (${element.ariaValueText})`;
    return isPassword(element) && element.value ? '(hidden)' : element.value;
  }
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (textOnly && isEditingHost(element)) return editableText(element, { withMarks: true }).trim();
  return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? '';
}
