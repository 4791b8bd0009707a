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
import { isBehindLayer, lookAfresh, veilOver, veilOverPlace, veilOverText } from './sight.js';
import { isStandIn } from './standins.js';
import { COLORS, effectsInDocument, effectsInShadow, GENERATES, MOVES, VEILS } from './stylesheets.js';

/**
 * @typedef {{element: Element, head: string, ref: number, value: string, children: Item[]}} TreeNode
 * @typedef {TreeNode | string} Item
 * @typedef {import('./flow.js').Flow} Flow
 * @typedef {import('./sight.js').Veil} Veil
 * @typedef {object} Setting What an element passes on to those inside it.
 * @property {import('./stylesheets.js').Effects} effectsOn
 * @property {string} cursor
 * @property {boolean} restyled
 * @property {Veil} veil
 * @property {string} marks
 * @property {boolean} decorative It is under aria-hidden.
 * @property {boolean} inert
 * @property {boolean} moved A style may have put it off the screen, or shrunk it.
 * @property {boolean} faint Its text may have the colour of what is behind.
 * @property {boolean} generates The element itself may have a ::before or an ::after.
 */

/** Roles that say too little to be worth a line. */
const SILENT_ROLES = new Set('code deletion emphasis insertion mark rowgroup strong subscript superscript time'.split(' '));
/** @type {Omit<Setting, 'effectsOn'>} */
const OUTERMOST = {
  cursor: 'auto',
  restyled: false,
  veil: '',
  marks: '',
  decorative: false,
  inert: false,
  moved: false,
  faint: false,
  generates: false,
};
/** Words and figures, and the signs that mean something alone. */
const MEANINGFUL = /[\p{L}\p{N}\p{Sc}*%✓✔✗✘★]/u;
const { ELEMENT_NODE, TEXT_NODE } = Node;
const USABLE_CURSORS = new Set(['pointer', 'grab', 'move']);
/** Pages draw their own, and lay the real one over that. */
const OFTEN_REDRAWN = 'input:is([type=checkbox], [type=radio], [type=file], [type=range], [role=combobox]), select';

/** @type {WeakMap<Element, {look: string, items: Item[]}>} */
let cache = new WeakMap();
/** Each field's state at the last walk: a script or the user can change it without a mutation. @type {Map<Element, string>} */
const fields = new Map();
/** @type {Set<Node>} */
let stale = new Set();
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
  findOwners(document);
  if (reuse && !changes.unknown) markStale([wasFocused, focused]);
  else {
    cache = new WeakMap();
    fields.clear();
  }
  for (const frame of shownFrames) if (!reuse || !frame.checkVisibility()) shownFrames.delete(frame);
  const flow = newFlow();
  const root = document.body ?? document.documentElement;
  lookAfresh();
  const [html, outermost] = [document.documentElement, { ...OUTERMOST, effectsOn: effectsInDocument() }];
  if (root)
    visit(root, flow, settingOf(html, 'html', getComputedStyle(html), outermost, outermost.effectsOn(html, 'html', true)));
  lookAfresh();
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
    const effects = outer.effectsOn(element, tag, hasAttributes);
    let setting = settingOf(element, tag, style, outer, effects);
    if (cursor !== outer.cursor || restyled !== outer.restyled) setting = { ...setting, cursor, restyled };
    if (decorative) setting = { ...setting, decorative };
    if (inert || (outer.inert && tag === 'dialog')) setting = { ...setting, inert: !element.matches(':modal') };
    const role = shown ? roleOf(element) : '';
    const usable = shown && ((cursor !== outer.cursor && USABLE_CURSORS.has(cursor)) || (hasAttributes && invitesUse(element)));
    const silent = role ? SILENT_ROLES.has(role) || (decorative && role === 'img') : !(shown && OPAQUE_TAGS.has(tag));
    const listens = shown && !usable && hasListener(element);
    const inline = (display === 'inline' || display === 'contents') && tag !== 'br';
    if (silent && inline && !usable && !listens) {
      flow.edges.push([style, 'Left']);
      visitContent(element, tag, style, shown, flow, setting);
      flow.edges.push([style, 'Right']);
      return;
    }
    const [inner, censoredBefore] = [newFlow(), censored];
    const mayFold = !inline && (effects & VEILS || hasAttributes);
    if (!mayFold || style.contentVisibility !== 'hidden')
      visitContent(element, tag, style, shown, inner, tag === 'select' || tag === 'canvas' ? unboxed(setting) : setting);
    const children = endFlow(inner);
    const clickable = usable || (listens && isOneThing(children) && (children.length > 0 || isButtonSized(element)));
    const lostText = censored > censoredBefore;
    const labelledBox = !role && shown && hasAttributes && !children.length && !decorative && isLabelledBox(element);
    if (!silent || clickable || labelledBox)
      items = nodeFor(element, setting, { role, usable: clickable, censored: lostText }, children);
    else if (tag === 'pre' && !lostText && !setting.veil && children.length && onlyText(children))
      items = [preformatted(/** @type {HTMLElement} */ (element))];
    else items = describeBlock(element, children);
    cache.set(element, { look, items });
  }
  endFlow(flow);
  for (const item of items) flow.items.push(item);
}

/** @param {Element} element @param {string} tag @param {CSSStyleDeclaration} style @param {Setting} outer @param {number} effects */
function settingOf(element, tag, style, outer, effects) {
  const mark = markFor(element, tag) ?? (effects & VEILS && style.textDecorationLine.includes('line-through') ? STRUCK : '');
  if (!effects && !mark && !outer.veil && !outer.generates) return outer;
  return {
    ...outer,
    marks: outer.marks.includes(mark) ? outer.marks : outer.marks + mark,
    veil: effects & VEILS || outer.veil ? veilOver(element, style, outer.veil) : outer.veil,
    moved: outer.moved || (effects & MOVES) !== 0,
    faint: outer.faint || (effects & COLORS) !== 0,
    generates: (effects & GENERATES) !== 0,
  };
}

/** In a cell, blank lines at the top keep the text level with that of the next cell. @param {HTMLElement} pre */
const preformatted = pre =>
  (pre.parentElement?.localName === 'td' ? pre.innerText : pre.innerText.replace(/^\s*\n/, '')).trimEnd();

/** @param {Setting} setting @returns {Setting} */
const unboxed = setting => ({ ...setting, veil: setting.veil === 'marked' ? 'marked' : 'unboxed' });

/** Larger empty boxes that listen are backdrops, and the roots of applications. @param {Element} element */
function isButtonSized(element) {
  const { width, height } = element.getBoundingClientRect();
  return width * height > 0 && Math.max(width, height) < 400;
}

/** An empty box with a name is often somewhere to drop things. @param {Element} element */
const isLabelledBox = element =>
  element.matches('[aria-label], [aria-labelledby]') && Math.min(element.clientWidth, element.clientHeight) > 1;

/** A listener on more than this only stands in for those of the things inside. @param {Item[]} items @returns {boolean} */
const isOneThing = items =>
  items.length <= 3 &&
  items.every(item => typeof item === 'string' || (/^(generic$|img|paragraph)/.test(item.head) && onlyText(item.children)));

/**
 * Of what is unseen, only controls and frames stay, with a mark: a pointer or the focus may bring them out.
 * @param {Element} element @param {Setting} setting
 * @param {{role: string, usable: boolean, censored: boolean}} found @param {Item[]} children
 */
function nodeFor(element, { veil, inert, moved, decorative }, { role, usable, censored }, children) {
  const frame = isFrame(element);
  const control = frame || WIDGET_ROLES.has(role);
  let hidden = veil !== '' && veil !== 'unboxed';
  if (!veil && !children.length && (censored || (moved && (control || role === 'img')))) {
    const bareText =
      censored && role === 'link' && !element.firstElementChild && getComputedStyle(element).backgroundImage === 'none';
    hidden = bareText || veilOverPlace(element.getBoundingClientRect(), element) !== '';
  }
  if (hidden && !control && veil !== 'marked') return children;
  if (hidden && decorative && element.localName === 'select') return []; // The page draws its own in place of it.
  hidden &&= (decorative || !element.matches(OFTEN_REDRAWN)) && !isStandIn(element);
  if (frame) shownFrames.add(element);
  if ('form' in element && 'value' in element) fields.set(element, fieldState(element));
  return describe(element, { role, usable, hidden, inert, censored, active: element === focused }, children);
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {boolean} shown
 * @param {Flow} flow
 * @param {Setting} setting
 */
function visitContent(element, tag, style, shown, flow, setting) {
  if ((OPAQUE_TAGS.has(tag) && tag !== 'canvas') || tag === 'textarea') return;
  if (tag === 'img') return addAreas(element, flow);
  const root = shadowOf(element);
  if (root) {
    findOwners(root);
    setting = { ...setting, effectsOn: effectsInShadow };
  }
  const folded = tag === 'details' && !element.hasAttribute('open');
  /** @param {Node} child */
  const add = child => {
    if (folded && child.nodeName !== 'SUMMARY') return;
    const type = child.nodeType;
    if (type === TEXT_NODE) {
      if (shown) addTextNode(/** @type {Text} */ (child), element, style, flow, setting);
    } else if (type === ELEMENT_NODE && !(ownerOf.size && ownerOf.has(/** @type {Element} */ (child))))
      visit(/** @type {Element} */ (child), flow, setting);
  };
  const generates = !setting.veil && setting.generates;
  if (generates) addGenerated(element, '::before', flow, setting);
  if (root || tag === 'slot') for (const child of flatChildren(element)) add(child);
  else if (tag === 'div' && isLaidOutByScript(element)) for (const child of fromTheTop(element)) add(child);
  else for (let child = element.firstChild; child; child = child.nextSibling) add(child);
  if (generates) addGenerated(element, '::after', flow, setting);
  if (ownedBy.size) for (const target of ownedBy.get(element) ?? []) visit(target, flow, setting);
}

/** @param {Text} node @param {Element} holder @param {CSSStyleDeclaration} style @param {Flow} flow @param {Setting} setting */
function addTextNode(node, holder, style, flow, setting) {
  const { veil, marks, decorative } = setting;
  const text = node.data;
  if (!/\S/.test(text)) return addText(flow, text, '');
  if (decorative && usesIconFont(style)) return;
  const own = veil || veilOverText(node, holder, style, setting);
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
    flow.items.push(
      ...describe(area, { role: roleOf(area), usable: true, hidden: false, inert: false, censored: false, active: false }, []),
    );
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
