// Turns the DOM into the tree that a snapshot shows. On a large page, parts that did not change are reused.
import { changes, forgetChanges } from './changes.js';
import { describe, describeBlock, invitesUse, OPAQUE_TAGS, onlyText } from './describe.js';
import { areasOf, flatChildren, flatParent, focusedElement, isFrame, ownElements, queryDeep, shadowOf } from './dom.js';
import { addText, endFlow, markFor, newFlow, STRUCK } from './flow.js';
import { generatedText } from './generated.js';
import { hasListener } from './hosts.js';
import { usesIconFont } from './icons.js';
import { UNRENDERED_TAGS } from './names.js';
import { findOwners, forgetOwners, ownedBy, ownerOf } from './owners.js';
import { roleOf, WIDGET_ROLES } from './roles.js';
import { isBehindLayer, isCutAway, lookAfresh, veilOver, veilOverPlace, veilOverText } from './sight.js';
import { isStandIn } from './standins.js';
import { MEANINGFUL, rarelyStyled } from './stylesheets.js';

/**
 * @typedef {{element: Element, head: string, ref: number, value: string, children: Item[]}} TreeNode
 * @typedef {TreeNode | string} Item
 * @typedef {import('./flow.js').Flow} Flow
 * @typedef {import('./sight.js').Veil} Veil
 * @typedef {{cursor: string, restyled: boolean, veil: Veil, marks: string, decorative: boolean, inert: boolean}} Setting
 *   What an element passes on to those inside it. `decorative` is under aria-hidden.
 */

/** Roles that say too little to be worth a line. */
const SILENT_ROLES = new Set('code deletion emphasis insertion mark rowgroup strong subscript superscript time'.split(' '));
const USABLE_CURSORS = new Set(['pointer', 'grab', 'move']);
/** Pages draw their own, and lay the real one over that. */
const OFTEN_REDRAWN = 'input:is([type=checkbox], [type=radio], [type=file], [type=range], [role=combobox]), select';

/** @type {WeakMap<Element, {look: string, items: Item[]}>} */
let cache = new WeakMap();
/** Each field's state at the last walk: a script or the user can change it without a mutation. @type {Map<Element, string>} */
const fields = new Map();
/** @type {Set<Node>} */
let stale = new Set();
/** @type {Set<Element>} */
let rare = new Set();
/** @type {Element | null} */
let focused = null;
/** Counts the texts that were left out as unseen. */
let censored = 0;
/** The frames in the tree. @type {Set<Element>} */
export const shownFrames = new Set();

/** @param {boolean} reuse Trust the record of changes, which misses what CSS alone does far from them. */
export function buildTree(reuse) {
  const wasFocused = focused;
  focused = focusedElement();
  forgetOwners();
  enterTree(document);
  if (reuse && !changes.unknown) markStale([wasFocused, focused]);
  else {
    cache = new WeakMap();
    fields.clear();
  }
  for (const frame of shownFrames) if (!reuse || !frame.checkVisibility()) shownFrames.delete(frame);
  const flow = newFlow();
  const root = document.body ?? document.documentElement;
  lookAfresh();
  if (root) visit(root, flow, { cursor: 'auto', restyled: false, veil: '', marks: '', decorative: false, inert: false });
  lookAfresh();
  [stale, rare] = [new Set(), new Set()];
  forgetChanges();
  return endFlow(flow);
}

/** @param {Document | ShadowRoot} root */
function enterTree(root) {
  findOwners(root);
  for (const element of rarelyStyled(root)) rare.add(element);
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

/** @param {Element} element @param {Flow} flow @param {Setting} outer */
function visit(element, flow, outer) {
  const tag = element.localName;
  if (UNRENDERED_TAGS.has(tag) || ownElements.has(element)) return;
  const style = getComputedStyle(element);
  const { display } = style;
  if (display === 'none') return;
  const hasAttributes = element.hasAttributes();
  const inert = hasAttributes && element.hasAttribute('inert');
  const decorative = hasAttributes && element.getAttribute('aria-hidden') === 'true';
  if ((inert || decorative) && element.firstElementChild && isBehindLayer(element)) {
    for (const dialog of queryDeep(element, 'dialog:modal')) visit(dialog, flow, outer);
    return;
  }
  const { cursor, visibility } = style;
  const look = display + visibility + cursor + outer.veil;
  const restyled = outer.restyled || changes.restyled.has(element);
  const known = restyled || stale.has(element) ? undefined : cache.get(element);
  let items = known?.look === look ? known.items : undefined;
  if (!items) {
    const shown = visibility === 'visible';
    const unusual = rare.has(element) || (hasAttributes && element.hasAttribute('style'));
    const mark = markFor(element, tag) ?? (unusual && style.textDecorationLine.includes('line-through') ? STRUCK : '');
    /** @type {Setting} */
    const setting = {
      cursor,
      restyled,
      veil: unusual && isCutAway(style) ? 'dropped' : veilOver(element, style, outer.veil),
      marks: !mark || outer.marks.includes(mark) ? outer.marks : outer.marks + mark,
      decorative: decorative || outer.decorative,
      inert: (inert || outer.inert) && !element.matches(':modal'),
    };
    const role = shown ? roleOf(element) : '';
    const usable = shown && ((cursor !== outer.cursor && USABLE_CURSORS.has(cursor)) || (hasAttributes && invitesUse(element)));
    const silent = role ? SILENT_ROLES.has(role) || (decorative && role === 'img') : !(shown && OPAQUE_TAGS.has(tag));
    const listens = shown && !usable && hasListener(element);
    const inline = (display === 'inline' || display === 'contents') && tag !== 'br';
    if (silent && inline && !usable && !listens) {
      flow.edges.push([style, 'Left']);
      visitContent(element, style, shown, flow, setting);
      flow.edges.push([style, 'Right']);
      return;
    }
    const [inner, censoredBefore] = [newFlow(), censored];
    if (inline || !element.firstElementChild || style.contentVisibility !== 'hidden')
      visitContent(element, style, shown, inner, tag === 'select' || tag === 'canvas' ? unboxed(setting) : setting);
    const children = endFlow(inner);
    const clickable = usable || (listens && isOneThing(children));
    const lostText = censored > censoredBefore;
    if (!silent || clickable) items = nodeFor(element, setting, { role, usable: clickable, censored: lostText }, children);
    else if (tag === 'pre' && !lostText && !setting.veil && children.length && onlyText(children))
      items = [/** @type {HTMLElement} */ (element).innerText.trim()];
    else items = describeBlock(element, children);
    cache.set(element, { look, items });
  }
  endFlow(flow);
  for (const item of items) flow.items.push(item);
}

/** @param {Setting} setting @returns {Setting} */
const unboxed = setting => ({ ...setting, veil: setting.veil === 'marked' ? 'marked' : 'unboxed' });

/** A listener on more than this only stands in for those of the things inside. @param {Item[]} items @returns {boolean} */
const isOneThing = items =>
  items.length <= 3 &&
  items.every(item => typeof item === 'string' || (/^(generic$|img|paragraph)/.test(item.head) && onlyText(item.children)));

/**
 * Of what is unseen, only controls and frames stay, with a mark: a pointer or the focus may bring them out.
 * @param {Element} element @param {Setting} setting
 * @param {{role: string, usable: boolean, censored: boolean}} found @param {Item[]} children
 */
function nodeFor(element, { veil, inert }, { role, usable, censored }, children) {
  const control = WIDGET_ROLES.has(role) || isFrame(element);
  let hidden = veil !== '' && veil !== 'unboxed';
  if (!veil && !children.length && (censored || control || role === 'img')) {
    const bareText =
      censored && role === 'link' && !element.firstElementChild && getComputedStyle(element).backgroundImage === 'none';
    hidden = bareText || veilOverPlace(element.getBoundingClientRect(), element) !== '';
  }
  if (hidden && !control && veil !== 'marked') return children;
  hidden &&= !element.matches(OFTEN_REDRAWN) && !isStandIn(element);
  if (isFrame(element)) shownFrames.add(element);
  if ('form' in element && 'value' in element) fields.set(element, fieldState(element));
  return describe(element, { role, usable, hidden, inert, censored }, children);
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} shown @param {Flow} flow @param {Setting} setting */
function visitContent(element, style, shown, flow, setting) {
  const tag = element.localName;
  if ((OPAQUE_TAGS.has(tag) && tag !== 'canvas') || tag === 'textarea') return;
  if (tag === 'img') return addAreas(element, flow);
  const root = shadowOf(element);
  if (root) enterTree(root);
  const folded = tag === 'details' && !element.hasAttribute('open');
  /** @param {Node} child */
  const add = child => {
    if (folded && child.nodeName !== 'SUMMARY') return;
    if (child.nodeType === Node.TEXT_NODE) {
      if (shown) addTextNode(/** @type {Text} */ (child), element, style, flow, setting);
    } else if (child instanceof Element && !ownerOf.has(child)) visit(child, flow, setting);
  };
  const generates = !setting.veil && rare.has(element);
  if (generates) addGenerated(element, '::before', flow, setting);
  if (root || tag === 'slot') for (const child of flatChildren(element)) add(child);
  else if (tag === 'div' && isLaidOutByScript(element)) for (const child of fromTheTop(element)) add(child);
  else for (let child = element.firstChild; child; child = child.nextSibling) add(child);
  if (generates) addGenerated(element, '::after', flow, setting);
  for (const target of ownedBy.get(element) ?? []) visit(target, flow, setting);
}

/** @param {Text} node @param {Element} holder @param {CSSStyleDeclaration} style @param {Flow} flow @param {Setting} setting */
function addTextNode(node, holder, style, flow, { veil, marks, decorative }) {
  const text = node.data;
  if (!/\S/.test(text)) return addText(flow, text, '');
  if (decorative && usesIconFont(style)) return;
  const own = veil || veilOverText(node, holder, style);
  if (!own || own === 'unboxed') addText(flow, text, marks);
  else if (own === 'marked') addText(flow, ` [hidden: ${text.trim().replaceAll(']', ')')}] `, '');
  else censored++;
}

/** @param {Element} element @param {'::before' | '::after'} pseudo @param {Flow} flow @param {Setting} setting */
function addGenerated(element, pseudo, flow, { marks }) {
  const text = generatedText(element, pseudo).replace(/\p{Co}/gu, '');
  if (!MEANINGFUL.test(text)) return;
  const style = getComputedStyle(element, pseudo);
  const small = [style.height, style.width, style.fontSize].some(length => Number.parseFloat(length) <= 1);
  if (style.visibility !== 'visible' || Number(style.opacity) < 0.1 || small || usesIconFont(style)) return;
  flow.edges.push([style, 'Left']);
  addText(flow, text, marks);
  flow.edges.push([style, 'Right']);
}

/** @param {Element} image @param {Flow} flow */
function addAreas(image, flow) {
  for (const area of areasOf(image))
    flow.items.push(...describe(area, { role: roleOf(area), usable: true, hidden: false, inert: false, censored: false }, []));
}

/** Editors and virtual lists reuse their rows, so the order of the document is not the one on the screen. @param {Element} element */
function isLaidOutByScript(element) {
  const style = /** @type {HTMLElement | null} */ (element.firstElementChild)?.getAttribute('style');
  return (
    Boolean(style && /top|translate/.test(style)) &&
    element.childElementCount > 1 &&
    element.childElementCount === element.childNodes.length &&
    [...element.children].every(row => getComputedStyle(row).position === 'absolute')
  );
}

/** @param {Element} element */
const fromTheTop = element =>
  [...element.children]
    .map(row => ({ row, top: Math.round(row.getBoundingClientRect().top) }))
    .sort((a, b) => a.top - b.top)
    .map(({ row }) => row);
