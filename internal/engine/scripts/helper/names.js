// Accessible names, after https://www.w3.org/TR/accname-1.2/.
import { collapse, flatChildren, referencedBy } from './dom.js';
import { isPassword, NAMED_BY_CONTENT, roleOf } from './roles.js';

/** @typedef {{visited: Set<Element>, referenced: boolean, includeHidden: boolean}} Traversal */

/** @type {Record<string, string>} */
const CAPTION_BY_TAG = { fieldset: 'legend', figure: 'figcaption', svg: 'title', table: 'caption' };
/** @type {Record<string, string>} */
const DEFAULT_BUTTON_TEXT = { button: '', reset: 'Reset', submit: 'Submit' };
export const UNRENDERED_TAGS = new Set(['script', 'style', 'template', 'noscript', 'head', 'title', 'desc', 'defs']);

/** @param {Element} element @param {string} role */
export function nameOf(element, role) {
  const traversal = { visited: new Set([element]), referenced: false, includeHidden: false };
  const name =
    fromReferences(element, traversal) ||
    fromAuthor(element, traversal) ||
    (NAMED_BY_CONTENT.has(role) && collapse(fromContent(element, traversal))) ||
    element.getAttribute('title') ||
    element.getAttribute('placeholder') ||
    element.getAttribute('aria-placeholder');
  return name ? collapse(name) : '';
}

/** @param {Element} element @returns {Element[]} */
export function labelsOf(element) {
  // Each use of `labels` scans the whole document, so first see whether there can be any.
  if (!Reflect.has(element, 'labels')) return [];
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const wrapper = element.closest('label');
  if (!element.id) return wrapper?.control === element ? [wrapper] : [];
  return [...(labelIndex(root).get(element) ?? [])];
}

/** @type {Map<Node, Map<Element | null, Element[]>>} */
const labelIndexes = new Map();

/** The labels of a tree by their control, kept until the running call returns. @param {Document | ShadowRoot} root */
function labelIndex(root) {
  if (!labelIndexes.size) queueMicrotask(() => labelIndexes.clear());
  const index = labelIndexes.get(root) ?? Map.groupBy(root.querySelectorAll('label'), label => label.control);
  labelIndexes.set(root, index);
  return index;
}

/** @param {Element} element @param {Traversal} traversal */
function fromReferences(element, traversal) {
  if (traversal.referenced || !element.hasAttribute('aria-labelledby')) return '';
  return referencedBy(element, 'aria-labelledby')
    .map(label => contribution(label, { visited: new Set(), referenced: true, includeHidden: isHidden(label) }))
    .join(' ')
    .trim();
}

/** @param {Element} element */
const isHidden = element =>
  !element.checkVisibility({ visibilityProperty: true }) || element.getAttribute('aria-hidden') === 'true';

/** What aria-label or HTML's own labelling says. @param {Element} element @param {Traversal} traversal @returns {string} */
function fromAuthor(element, traversal) {
  const label =
    element.getAttribute('aria-label')?.trim() ||
    labelsOf(element)
      .map(label => contribution(label, { ...traversal, includeHidden: isHidden(label) }))
      .join(' ')
      .trim();
  if (label) return label;
  const tag = element.localName;
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return 'Choose File';
    if (element.type === 'image') return element.alt || element.value || element.title || 'Submit';
    return element.type in DEFAULT_BUTTON_TEXT ? element.value || DEFAULT_BUTTON_TEXT[element.type] : '';
  }
  if (tag === 'img' || tag === 'area') return element.getAttribute('alt') ?? '';
  if (tag === 'option' || tag === 'optgroup') return /** @type {HTMLOptionElement} */ (element).label;
  const caption = Object.hasOwn(CAPTION_BY_TAG, tag) && element.querySelector(`:scope > ${CAPTION_BY_TAG[tag]}`);
  if (!caption) return '';
  return tag === 'svg' ? caption.textContent : contribution(caption, traversal).trim();
}

/** What an element adds to another's name. @param {Element} element @param {Traversal} traversal @returns {string} */
function contribution(element, traversal) {
  if (traversal.visited.has(element) || UNRENDERED_TAGS.has(element.localName)) return '';
  traversal.visited.add(element);
  const { display, visibility } = getComputedStyle(element);
  if (!traversal.includeHidden && (display === 'none' || element.getAttribute('aria-hidden') === 'true')) return '';
  const shown = traversal.includeHidden || visibility === 'visible';
  const own =
    shown && (fromReferences(element, traversal) || (embeddedValue(element) ?? (fromAuthor(element, traversal) || undefined)));
  if (typeof own === 'string') return ` ${own} `;
  const content = fromContent(element, traversal, shown);
  const text = content.trim() || !shown ? content : (element.getAttribute('title') ?? content);
  return (display === 'inline' || display === 'contents') && element.localName !== 'br' ? text : ` ${text} `;
}

/** A control inside a label stands for its value. @param {Element} element */
function embeddedValue(element) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(option => option.label).join(' ');
  const role = roleOf(element);
  const value = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element.value : undefined;
  if (isPassword(element)) return '';
  if (role === 'slider' || role === 'spinbutton')
    return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? value;
  return role === 'textbox' || role === 'searchbox' || role === 'combobox' ? value : undefined;
}

/** @param {Element} element @param {Traversal} traversal @param {boolean} [shown] */
function fromContent(element, traversal, shown = true) {
  let text = generatedText(element, '::before');
  for (const child of [...flatChildren(element), ...referencedBy(element, 'aria-owns')]) {
    if (child instanceof Element) text += contribution(child, traversal);
    else if (shown && child instanceof Text) text += child.data;
  }
  return text + generatedText(element, '::after');
}

/** @param {Element} element @param {string} pseudo */
function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none') return '';
  /** @type {string[]} */
  const tokens = content.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  // What follows a slash is the alternative text.
  const text = tokens
    .slice(tokens.lastIndexOf('/') + 1)
    .filter(token => token.startsWith('"'))
    .map(token =>
      token
        .slice(1, -1)
        .replace(/\\[\da-f]+ ?/g, ' ')
        .replace(/\\(.)/g, '$1'),
    )
    .join('');
  return style.display === 'inline' && !tokens.includes('/') ? text : ` ${text} `;
}
