// Finds elements by the steps of a locator, as internal/locator defines them.
import { compileCSS, inOrder, lightFirst } from './css.js';
import { collapse, isVisible, lineage, Obstacle, queryDeep, referencedBy } from './dom.js';
import { isFold } from './folds.js';
import { labelsOf, nameOf } from './names.js';
import { elementByRef, held } from './refs.js';
import { isDisabled, roleOf, statesOf } from './roles.js';
import { hasText, holdsText, matcher, ownsText, textOf } from './texts.js';

/**
 * @typedef {import('./texts.js').Match} Match
 * @typedef {{kind: string, value?: string, index?: number, match?: Match, inner?: Step[], not?: boolean,
 *   states?: Record<string, unknown>}} Step
 * @typedef {Element | Document} Scope
 */

/** Roles that snapshots leave out as saying nothing, and that a locator can still ask for. @type {Record<string, string>} */
const QUIET_ROLES = {
  document: 'html',
  form: 'form[name]',
  img: 'svg',
  mark: 'mark',
  none: '[role=none]',
  presentation: '[role=presentation], img[alt=""]',
  subscript: 'sub',
  superscript: 'sup',
  term: 'dfn',
  time: 'time',
};

/** @param {Element} element */
function isExposed(element) {
  const box = element.closest('select') ?? element;
  const rendered = box.checkVisibility({ visibilityProperty: true }) || getComputedStyle(box).display === 'contents';
  return rendered && !lineage(element).some(ancestor => ancestor.getAttribute('aria-hidden') === 'true');
}

/** @param {Element} element @param {string} role */
function hasRole(element, role) {
  const actual = roleOf(element);
  return actual ? actual === role : Object.hasOwn(QUIET_ROLES, role) && element.matches(QUIET_ROLES[role]);
}

/** @param {Element} element @param {string} role @param {string} name */
function stateOf(element, role, name) {
  if (name === 'disabled') return isDisabled(element);
  const state = /** @type {Record<string, unknown>} */ (statesOf(element, role))[name];
  return name === 'expanded' ? state : (state ?? false); // What cannot expand is not collapsed either.
}

/** @param {Element} element */
export const descriptionOf = element =>
  collapse(
    referencedBy(element, 'aria-describedby')
      .map(source => source.textContent)
      .join(' ') ||
      element.getAttribute('aria-description') ||
      element.getAttribute('title') ||
      '',
  );

/** @param {Step} step @returns {(element: Element) => boolean} */
function byRole({ value: role = '', match, states: { includeHidden, description, ...states } = {} }) {
  const [named, described] = [matcher(match), matcher(/** @type {Match} */ (description))];
  return element =>
    hasRole(element, role) &&
    (Boolean(includeHidden) || isExposed(element)) &&
    Object.entries(states).every(([name, wanted]) => stateOf(element, role, name) === wanted) &&
    (!match || named(nameOf(element, role, Boolean(includeHidden) && !isExposed(element)))) &&
    (!description || described(descriptionOf(element)));
}

/** Only the labels that name an element count. @param {Match | undefined} match @returns {(element: Element) => boolean} */
function byLabel(match) {
  const [matches, known] = [matcher(match), new Map()];
  return element => {
    const [referenced, own] = [referencedBy(element, 'aria-labelledby'), element.getAttribute('aria-label')];
    if (!referenced.length && own?.trim()) return matches(own);
    return (referenced.length ? referenced : [...labelsOf(element)]).some(label => matches(textOf(label, known)));
  };
}

/** @param {Scope} scope @param {string} expression */
function byXPath(scope, expression) {
  const relative = scope instanceof Element && expression.startsWith('/') ? `.${expression}` : expression;
  const result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index)).filter(
    node => node instanceof Element,
  );
}

/** @param {(element: Element) => boolean} test @returns {(scope: Scope) => Element[]} */
const below = test => scope => lightFirst(queryDeep(scope, '*').filter(test), scope);

/** @param {(element: Element) => boolean} test @returns {(scope: Scope) => Element[]} */
const atOrBelow = test => scope => [...(scope instanceof Element && test(scope) ? [scope] : []), ...below(test)(scope)];

/** @param {Step} step @returns {(scope: Scope) => Element[]} */
function searcher(step) {
  const { kind, value = '', index = 0, match, inner = [] } = step;
  switch (kind) {
    case 'ref':
      if (isFold(index))
        throw new Obstacle('it is a folded part of the page; open it with browser_snapshot, or use browser_find');
      return () => [elementByRef(index) ?? []].flat();
    case 'handle':
      return () => [held(index)];
    case 'css':
      return compileCSS(value);
    case 'xpath':
      return scope => byXPath(scope, value);
    case 'role':
      return below(byRole(step));
    case 'text':
      return atOrBelow(holdsText(match));
    case 'ownText':
      return atOrBelow(ownsText(match));
    case 'label':
      return below(byLabel(match));
    case 'within':
      return scope => locate(inner, scope);
    default: {
      const matches = matcher(match);
      return below(element => element.hasAttribute(value) && matches(element.getAttribute(value) ?? ''));
    }
  }
}

/** @param {Scope[]} scopes @param {Step} step @param {Scope} start @returns {Element[]} */
function advance(scopes, step, start) {
  const { kind, index = 0, match, inner = [], not = false } = step;
  const found = () => scopes.map(scope => (scope instanceof Element ? scope : document.documentElement));
  /** @param {(element: Element) => boolean} test */
  const keep = test => found().filter(element => test(element) !== not);
  switch (kind) {
    case 'nth':
      return [found().at(index) ?? []].flat();
    case 'hasText':
      return keep(hasText(match));
    case 'has':
      return keep(element => locate(inner, element).length > 0);
    case 'visible':
      return keep(isVisible);
    case 'light':
      return keep(element => element.getRootNode() === start.getRootNode());
    case 'and':
      return keep(Set.prototype.has.bind(new Set(locate(inner, start))));
    case 'or':
      return inOrder(new Set([...found(), ...locate(inner, start)]), start);
    default:
      return [...new Set(scopes.flatMap(searcher(step)))];
  }
}

/** @param {Step[]} steps @param {Scope} [start] @returns {Element[]} */
export function locate(steps, start = document) {
  /** @type {Element[] | undefined} */
  let found;
  for (const step of steps) {
    try {
      found = advance(found ?? [start], step, start);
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
  return matcher({ text })(document.body?.innerText ?? '') || below(holdsText({ text }))(document).some(isVisible);
}
