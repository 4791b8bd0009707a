// Finds elements by the steps of a locator, as internal/locator defines them.
import { collapse, flatChildren, isVisible, lineage, Obstacle, queryDeep, referencedBy } from './dom.js';
import { isFold } from './folds.js';
import { labelsOf, nameOf, UNRENDERED_TAGS } from './names.js';
import { elementByRef, held } from './refs.js';
import { roleOf, statesOf } from './roles.js';

/**
 * @typedef {{text?: string, regex?: string, flags?: string, exact?: boolean}} Match
 * @typedef {{kind: string, value?: string, index?: number, match?: Match, inner?: Step[], not?: boolean,
 *   states?: Record<string, unknown>}} Step
 * @typedef {Element | Document} Scope
 */

/** @param {Match | undefined} match @returns {(text: string) => boolean} */
export function matcher({ text = '', regex, flags = '', exact } = {}) {
  if (regex !== undefined) {
    const pattern = new RegExp(regex, flags.replace(/[gy]/g, ''));
    return candidate => pattern.test(candidate);
  }
  const wanted = exact ? collapse(text) : collapse(text).toLowerCase();
  return candidate => (exact ? collapse(candidate) === wanted : collapse(candidate).toLowerCase().includes(wanted));
}

/** @param {Node} node @param {Map<Node, string>} known @returns {string} */
function textOf(node, known) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  if (UNRENDERED_TAGS.has(node.localName)) return '';
  if (node instanceof HTMLInputElement) return ['button', 'submit'].includes(node.type) ? node.value : '';
  const text = known.get(node) ?? Array.from(flatChildren(node), child => textOf(child, known)).join('');
  known.set(node, text);
  return text;
}

/** The smallest elements whose text matches. @param {Scope} scope @param {Match | undefined} match */
function byText(scope, match) {
  const matches = matcher(match);
  const known = new Map();
  /** @param {Node} node */
  const hit = node => node instanceof Element && textOf(node, known) !== '' && matches(textOf(node, known));
  const candidates = [...(scope instanceof Element ? [scope] : []), ...queryDeep(scope, ':not(html, slot)')];
  return candidates.filter(
    element => hit(element) && ![...flatChildren(element)].some(child => child.nodeName !== 'SLOT' && hit(child)),
  );
}

/** @param {Element} element */
function isExposed(element) {
  const box = element.closest('select') ?? element;
  const rendered = box.checkVisibility({ visibilityProperty: true }) || getComputedStyle(box).display === 'contents';
  return rendered && !lineage(element).some(ancestor => ancestor.getAttribute('aria-hidden') === 'true');
}

/** @param {Scope} scope @param {Step} step */
function byRole(scope, { value: role = '', match, states: { includeHidden, ...states } = {} }) {
  const matches = matcher(match);
  return queryDeep(scope, '*').filter(element => {
    if (roleOf(element) !== role || (!includeHidden && !isExposed(element))) return false;
    /** @type {Record<string, unknown>} */
    const actual = statesOf(element, role);
    return (
      Object.entries(states).every(([name, wanted]) => (actual[name] ?? false) === wanted) &&
      (!match || matches(nameOf(element, role)))
    );
  });
}

/** @param {Scope} scope @param {Match | undefined} match */
function byLabel(scope, match) {
  const matches = matcher(match);
  return queryDeep(scope, '*').filter(element => {
    const labels = [...referencedBy(element, 'aria-labelledby'), ...labelsOf(element)].map(label => label.textContent);
    return [...labels, element.getAttribute('aria-label')].some(label => label && matches(label));
  });
}

/** @param {Scope} scope @param {string} expression */
function byXPath(scope, expression) {
  const relative = scope instanceof Element && expression.startsWith('/') ? `.${expression}` : expression;
  const result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index)).filter(
    node => node instanceof Element,
  );
}

/** @param {Scope} scope @param {Step} step @returns {Element[]} */
function search(scope, step) {
  const { kind, value = '', index = 0, match } = step;
  switch (kind) {
    case 'ref':
      if (isFold(index))
        throw new Obstacle('it is a folded part of the page; open it with browser_snapshot, or use browser_find');
      return [elementByRef(index) ?? []].flat();
    case 'handle':
      return [held(index)];
    case 'css':
      return queryDeep(scope, value.startsWith('>') ? `:scope ${value}` : value);
    case 'xpath':
      return byXPath(scope, value);
    case 'role':
      return byRole(scope, step);
    case 'text':
      return byText(scope, match);
    case 'label':
      return byLabel(scope, match);
    default: {
      const matches = matcher(match);
      return queryDeep(scope, `[${CSS.escape(value)}]`).filter(element => matches(element.getAttribute(value) ?? ''));
    }
  }
}

/** @param {Element[]} found @param {Step} step @param {Scope} start @returns {Element[] | undefined} */
function narrow(found, { kind, index = 0, match, inner = [], not = false }, start) {
  switch (kind) {
    case 'nth':
      return [found.at(index) ?? []].flat();
    case 'hasText': {
      const [matches, known] = [matcher(match), new Map()];
      return found.filter(element => matches(textOf(element, known)) !== not);
    }
    case 'has':
      return found.filter(element => locate(inner, element).length > 0 !== not);
    case 'visible':
      return found.filter(element => isVisible(element) !== not);
    case 'and':
      return [...new Set(found).intersection(new Set(locate(inner, start)))];
    case 'or':
      return [...new Set([...found, ...locate(inner, start)])].sort((a, b) =>
        a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1,
      );
  }
}

/** @param {Step[]} steps @param {Scope} [start] @returns {Element[]} */
export function locate(steps, start = document) {
  /** @type {Element[] | undefined} */
  let found;
  for (const step of steps) {
    try {
      found = narrow(found ?? [], step, start) ?? [...new Set((found ?? [start]).flatMap(scope => search(scope, step)))];
    } catch (error) {
      if (/** @type {Error} */ (error).name !== 'SyntaxError') throw error;
      throw new Obstacle(
        `${JSON.stringify(step.value ?? step.match?.regex)} is not a valid selector; pass a ref from browser_snapshot, CSS or a locator`,
      );
    }
  }
  return found ?? [];
}

/** Whether text is on show, in the document or in a shadow tree. @param {string} text */
export function showsText(text) {
  const matches = matcher({ text });
  if (matches(document.body?.innerText ?? '')) return true;
  return byText(document, { text }).some(isVisible);
}
