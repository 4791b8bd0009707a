// Accessible names, after https://www.w3.org/TR/accname-1.2/ and the mappings for HTML and SVG (HTML-AAM, SVG-AAM).
import { collapse, flatChildren, queryDeep, referencedBy } from './dom.js';
import { generatedText } from './generated.js';
import { perCall } from './memo.js';
import { isPassword, NAMED_BY_CONTENT, roleOf } from './roles.js';
import { mayGenerate } from './stylesheets.js';

/**
 * @typedef {object} Traversal
 * @property {Element} subject The element that is being named.
 * @property {Set<Element>} visited
 * @property {{left: number}} budget How many more elements may be read, which also bounds the recursion.
 * @property {boolean} referenced Inside a target of aria-labelledby, where no other is followed.
 * @property {boolean} includeHidden Inside a label that is itself hidden.
 */

const MAX_ELEMENTS_IN_NAME = 1000;
/** Text is charged too, since a long one can be referred to many times over. */
const CHARACTERS_PER_ELEMENT = 100;
/** Icon fonts draw these; as text they mean nothing. */
const FONT_GLYPHS = /\p{Co}/gu;
const CAPTION_BY_TAG = new Map(Object.entries({ fieldset: 'legend', figure: 'figcaption', table: 'caption' }));
const RANGE_ROLES = new Set(['meter', 'progressbar', 'scrollbar', 'slider', 'spinbutton']);
/** Their children are a fallback or a default value, which is not drawn as content. */
const REPLACED_TAGS = new Set(['audio', 'iframe', 'img', 'input', 'meter', 'progress', 'select', 'textarea', 'video']);
export const UNRENDERED_TAGS = new Set(['script', 'style', 'template', 'noscript', 'head', 'title', 'desc', 'defs']);

/** @param {Element} element @param {string} role @param {boolean} [includeHidden] for an element that is hidden itself */
export function nameOf(element, role, includeHidden = false) {
  const byContent = NAMED_BY_CONTENT.has(role);
  if (!byContent && !element.hasAttributes() && !mayBeNamedByHost(element)) return '';
  /** @type {Traversal} */
  const traversal = {
    subject: element,
    visited: new Set([element]),
    budget: { left: MAX_ELEMENTS_IN_NAME },
    referenced: false,
    includeHidden,
  };
  return (
    tidy(fromReferences(element, traversal)) ||
    tidy(element.getAttribute('aria-label')) ||
    tidy(fromHost(element, traversal)) ||
    (byContent && tidy(fromContent(element, traversal, true))) ||
    tidy(element.getAttribute('title')) ||
    tidy(element.getAttribute('placeholder')) ||
    tidy(element.getAttribute('aria-placeholder'))
  );
}

/** @param {string | null} text */
const tidy = text => (text ? collapse(text.replace(FONT_GLYPHS, '')) : '');

/** The text, if it says anything. @param {string | null} text */
const unlessBlank = text => (text && /[^\s\p{Co}]/u.test(text) ? text : undefined);

/** @param {Element} element */
const mayBeNamedByHost = element =>
  'labels' in element || 'label' in element || element instanceof SVGElement || CAPTION_BY_TAG.has(element.localName);

/** @param {Element} element @returns {Element[]} */
export function labelsOf(element) {
  // Each use of `labels` scans the whole document, so first see whether there can be any.
  if (!Reflect.has(element, 'labels')) return [];
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const wrapper = element.closest('label');
  if (!element.id) return wrapper?.control === element ? [wrapper] : [];
  return [...(labelIndex(root).get(element) ?? [])];
}

/** The labels of a tree by their control. @type {(root: Document | ShadowRoot) => Map<Element | null, Element[]>} */
const labelIndex = perCall(root => Map.groupBy(root.querySelectorAll('label'), label => label.control));

/** The elements of a tree that aria-owns moves, each with the first owner that claims it. */
const ownerIndex = perCall((/** @type {Document | ShadowRoot} */ root) => {
  /** @type {Map<Element, Element>} */
  const owners = new Map();
  for (const owner of root.querySelectorAll('[aria-owns]'))
    for (const target of isHidden(owner) ? [] : referencedBy(owner, 'aria-owns'))
      if (!owners.has(target) && !target.contains(owner) && hasBox(target)) owners.set(target, owner);
  return owners;
});

/** @param {Element} element */
const ownerOf = element =>
  element.hasAttribute('id') ? ownerIndex(/** @type {Document | ShadowRoot} */ (element.getRootNode())).get(element) : undefined;

/** @param {Element} element @param {Traversal} traversal */
function fromReferences(element, traversal) {
  if (traversal.referenced || !element.hasAttribute('aria-labelledby')) return '';
  // Unlike the attribute, the property also has the elements that a script assigned.
  const labels = element.ariaLabelledByElements?.slice(0, Math.max(traversal.budget.left, 0)) ?? [];
  const texts = labels.map(label =>
    contribution(label, { ...traversal, visited: new Set(), referenced: true, includeHidden: isHidden(label) }),
  );
  // What was read here is not read again as content.
  for (const label of labels) traversal.visited.add(label);
  return texts.join(' ');
}

/** @param {Element} element */
const hasBox = element => element.checkVisibility() || getComputedStyle(element).display === 'contents';

/** @param {Element} element */
const isHidden = element =>
  !hasBox(element) || getComputedStyle(element).visibility !== 'visible' || element.closest('[aria-hidden=true i]') !== null;

/** @param {Element} element */
const isAriaHidden = element => element.getAttribute('aria-hidden')?.toLowerCase() === 'true';

/** What HTML's or SVG's own labelling says. @param {Element} element @param {Traversal} traversal @returns {string} */
function fromHost(element, traversal) {
  if (element instanceof SVGElement)
    return unlessBlank(childNamed(element, 'title')?.textContent ?? '') ?? element.getAttribute('xlink:title') ?? '';
  const labels = labelsOf(element).map(label => contribution(label, { ...traversal, includeHidden: isHidden(label) }));
  if (labels.some(unlessBlank)) return labels.join(' ');
  if (element instanceof HTMLInputElement) return buttonText(element);
  const tag = element.localName;
  if (tag === 'img' || tag === 'area') return element.getAttribute('alt') ?? '';
  if (tag === 'option' || tag === 'optgroup') return /** @type {HTMLOptionElement} */ (element).label;
  const captionTag = CAPTION_BY_TAG.get(tag);
  const caption = captionTag && childNamed(element, captionTag);
  return caption ? contribution(caption, traversal) : '';
}

/** @param {Element} element @param {string} tag */
function childNamed(element, tag) {
  for (let child = element.firstElementChild; child; child = child.nextElementSibling) if (child.localName === tag) return child;
}

/** @param {HTMLInputElement} input */
function buttonText(input) {
  switch (input.type) {
    case 'button':
      return input.value;
    case 'file':
      return 'Choose File';
    case 'image':
      return unlessBlank(input.alt) ?? (input.value || input.title || 'Submit');
    case 'reset':
      return input.getAttribute('value') ?? 'Reset';
    case 'submit':
      return input.getAttribute('value') ?? 'Submit';
    default:
      return '';
  }
}

/** What an element adds to another's name. @param {Element} element @param {Traversal} traversal @returns {string} */
function contribution(element, traversal) {
  const tag = element.localName;
  if (traversal.visited.has(element)) return element === traversal.subject ? ' ' : '';
  if (isUnrendered(element, traversal) || traversal.budget.left-- <= 0) return '';
  traversal.visited.add(element);
  const { display, visibility } = getComputedStyle(element);
  if (display === 'none' && !traversal.includeHidden) return '';
  const gap = (display === 'inline' || display === 'contents') && tag !== 'br' ? '' : ' ';
  if (!traversal.includeHidden && isAriaHidden(element)) return gap;
  const shown = traversal.includeHidden || visibility === 'visible';
  // A slot only stands for what is assigned to it.
  if (!shown || tag === 'slot') return gap + fromContent(element, traversal, shown) + gap;
  const role = roleOf(element);
  if (!traversal.referenced && isSublist(role, traversal.subject)) return gap;
  const presentational = !role && (tag === 'img' || /\b(none|presentation)\b/.test(element.getAttribute('role') ?? ''));
  const own =
    unlessBlank(fromReferences(element, traversal)) ??
    (element === traversal.subject ? undefined : embeddedValue(element, role, traversal)) ??
    unlessBlank(element.getAttribute('aria-label')) ??
    // A figure's or a table's caption is not all that it says.
    (presentational || (CAPTION_BY_TAG.has(tag) && tag !== 'fieldset') ? undefined : unlessBlank(fromHost(element, traversal)));
  if (own !== undefined) return ` ${own} `;
  const content = fromContent(element, traversal, true);
  const tooltip =
    !presentational && !unlessBlank(content) && (element.getAttribute('title') || element.getAttribute('placeholder'));
  return tooltip ? ` ${tooltip} ` : gap + content + gap;
}

/**
 * SVG's title and desc are never drawn, but are often the targets of aria-labelledby.
 * @param {Element} element @param {Traversal} traversal
 */
function isUnrendered({ localName }, { referenced, visited }) {
  const isTarget = referenced && !visited.size;
  return UNRENDERED_TAGS.has(localName) && !(isTarget && (localName === 'title' || localName === 'desc'));
}

/** The items below a menu's or a tree's item are no part of its name. @param {string} role @param {Element} subject */
const isSublist = (role, subject) => role === 'menu' || (role === 'group' && roleOf(subject) === 'treeitem');

/**
 * A control inside a label stands for its value.
 * @param {Element} element @param {string} role @param {Traversal} traversal @returns {string | undefined}
 */
function embeddedValue(element, role, traversal) {
  if (isPassword(element)) return '';
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(option => option.label).join(' ');
  const field = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element : undefined;
  if (RANGE_ROLES.has(role))
    return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? field?.value ?? gaugeValue(element);
  if (role !== 'textbox' && role !== 'searchbox' && role !== 'combobox' && role !== 'listbox') return undefined;
  if (getComputedStyle(element).getPropertyValue('-webkit-text-security') !== 'none') return '';
  if (field) return field.value || undefined;
  const chosen = queryDeep(element, '[role=option][aria-selected=true]');
  if (chosen.length || role === 'listbox') return chosen.map(option => contribution(option, traversal)).join(' ');
  return unlessBlank(fromContent(element, traversal, true));
}

/** @param {Element} element */
const gaugeValue = element =>
  element.matches('meter, progress[value]') ? String(/** @type {HTMLMeterElement} */ (element).value) : undefined;

/** @param {Element} element @param {Traversal} traversal @param {boolean} shown Whether its own text counts. */
function fromContent(element, traversal, shown) {
  const tag = element.localName;
  if (REPLACED_TAGS.has(tag)) return '';
  const folded = tag === 'details' && !traversal.includeHidden && !element.hasAttribute('open');
  // What has no box has no pseudo-elements either.
  const generates = shown && mayGenerate(element) && (!traversal.includeHidden || hasBox(element));
  let text = generates ? generatedText(element, '::before') : '';
  for (const child of flatChildren(element)) {
    if (folded && child.nodeName !== 'SUMMARY') continue;
    if (child instanceof Element) text += ownerOf(child) ? '' : contribution(child, traversal);
    else if (shown && child instanceof Text) {
      text += child.data;
      traversal.budget.left -= child.length / CHARACTERS_PER_ELEMENT;
    }
  }
  if (generates) text += generatedText(element, '::after');
  if (element.hasAttribute('aria-owns'))
    for (const owned of referencedBy(element, 'aria-owns'))
      if (ownerOf(owned) === element) text += ` ${contribution(owned, traversal)}`;
  return text;
}
