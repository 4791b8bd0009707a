// Runs Playwright's dialect of CSS. The browser matches each compound selector; combinators are followed here,
// so that they cross shadow roots and stay within the scope.
import { malformed, numberIn, parseCSS, stringIn } from './cssparser.js';
import { isVisible, ownElements, queryDeep, shadowOf } from './dom.js';
import { hasText, holdsText, ownsText } from './texts.js';

/**
 * @typedef {import('./cssparser.js').Complex} Complex
 * @typedef {import('./cssparser.js').Compound} Compound
 * @typedef {Element | Document} Scope
 * @typedef {{scope: Scope, anchors: Map<object, Set<Element>>, distances: Map<Element, number>}} Search
 * @typedef {(element: Element, search: Search) => boolean} Test
 * @typedef {{combinator: string, css: string, mayBeScope: boolean, isScope: boolean, test: Test}} Link
 */

const NEAR_PX = 50;

/** @param {string} selector @returns {(scope: Scope) => Element[]} */
export function compileCSS(selector) {
  const list = compileList(parseCSS(selector));
  return scope => {
    const search = searchIn(scope);
    const ordered =
      list.length === 1 && list[0].length === 1 ? [...follow(list[0], search)] : inOrder(findAll(list, search), scope);
    const found = list.length === 1 ? lightFirst(ordered, scope) : ordered;
    const { distances } = search;
    return distances.size ? found.sort((a, b) => (distances.get(a) ?? Infinity) - (distances.get(b) ?? Infinity) || 0) : found;
  };
}

/**
 * Sorts elements as the page has them. Most are within scope, which is quicker to walk.
 * @param {Set<Element>} elements
 * @param {Scope} scope
 */
export function inOrder(elements, scope) {
  if (elements.size < 2) return [...elements];
  const within = [scope, ...queryDeep(scope, '*')].filter(node => elements.has(/** @type {Element} */ (node)));
  return /** @type {Element[]} */ (
    within.length === elements.size ? within : queryDeep(document, '*').filter(element => elements.has(element))
  );
}

/**
 * Playwright counts a tree's own matches before those in its shadow trees.
 * @param {Element[]} elements as the page has them
 * @param {Scope} scope
 */
export function lightFirst(elements, scope) {
  const byRoot = Map.groupBy(elements, element => element.getRootNode());
  if (byRoot.size < 2) return elements;
  const shadows = [elementOf(scope), ...queryDeep(scope, '*')].flatMap(host => shadowOf(host) ?? []);
  return [...new Set([scope.getRootNode(), ...shadows, ...byRoot.keys()])].flatMap(root => byRoot.get(root) ?? []);
}

/** @param {Scope} scope @returns {Search} */
const searchIn = scope => ({ scope, anchors: new Map(), distances: new Map() });

/** @param {Complex[]} list @returns {Link[][]} */
function compileList(list) {
  if (!list.length) throw malformed();
  return list.map(complex => complex.map(compileLink));
}

/** @param {Compound} compound @returns {boolean} */
const mentionsScope = ({ pseudos }) =>
  pseudos.some(({ name, args }) => name === 'scope' || (name === 'is' && args.some(arg => mentionsScope(arg[arg.length - 1]))));

/** @param {Compound} compound @returns {Link} */
function compileLink(compound) {
  const css = compound.css || '*';
  document.documentElement.matches(css); // A mistake is reported even if the search never gets this far.
  const tests = compound.pseudos.map(compilePseudo);
  return {
    combinator: compound.combinator,
    css,
    mayBeScope: mentionsScope(compound),
    isScope: compound.pseudos.some(({ name }) => name === 'scope'),
    test: (element, search) => element.matches(css) && tests.every(test => test(element, search)),
  };
}

/** @param {Scope} scope */
const elementOf = scope => (scope instanceof Element ? scope : document.documentElement);

/** @param {Element} element */
const parentOf = ({ parentNode }) =>
  parentNode instanceof ShadowRoot ? parentNode.host : parentNode instanceof Element ? parentNode : null;

/** @param {Link[][]} list @param {Search} search */
const findAll = (list, search) => new Set(list.flatMap(links => [...follow(links, search)]));

/** @param {Link[]} links @param {Search} search */
function follow([first, ...rest], search) {
  const { scope } = search;
  const own = first.mayBeScope ? [elementOf(scope)] : [];
  let found = new Set(
    [...own, ...(first.isScope ? [] : queryDeep(scope, first.css))].filter(element => first.test(element, search)),
  );
  for (const link of rest)
    found = new Set([...relatives(found, link)].filter(element => !ownElements.has(element) && link.test(element, search)));
  return found;
}

/** What a combinator leads to, each element once. @param {Set<Element>} elements @param {Link} link @returns {Generator<Element>} */
function* relatives(elements, { combinator, css }) {
  for (const element of elements) {
    if (combinator === '>') {
      yield* shadowOf(element)?.children ?? [];
      yield* element.children;
    } else if (combinator) {
      for (let next = element.nextElementSibling; next; next = next.nextElementSibling) {
        yield next;
        if (combinator === '+' || elements.has(next)) break;
      }
    } else {
      let ancestor = parentOf(element);
      while (ancestor && !elements.has(ancestor)) ancestor = parentOf(ancestor);
      if (!ancestor) yield* queryDeep(element, css);
    }
  }
}

/** What a pseudo-class's own selectors find, once for each search. @param {Link[][]} list @param {Search} search @param {number} [nth] */
function anchorsOf(list, search, nth) {
  let anchors = search.anchors.get(list);
  if (!anchors) {
    anchors = findAll(list, search);
    if (nth) anchors = new Set(inOrder(anchors, search.scope).slice(nth - 1, nth));
    search.anchors.set(list, anchors);
  }
  return anchors;
}

/** @param {Complex[]} args @returns {Test} */
function matchesAny(args) {
  const list = compileList(args);
  if (list.every(links => links.length === 1)) return (element, search) => list.some(([link]) => link.test(element, search));
  return (element, search) => anchorsOf(list, search).has(element);
}

/** @param {import('./cssparser.js').Pseudo} pseudo @returns {Test} */
function compilePseudo({ name, args }) {
  const number = numberIn(args.at(-1));
  const text = () => stringIn(args.length === 1 ? args[0] : undefined);
  switch (name) {
    case 'scope':
      return (element, { scope }) => element === elementOf(scope);
    case 'visible':
      return isVisible;
    case 'has-text':
      return hasText({ text: text() });
    case 'text':
      return holdsText({ text: text() });
    case 'text-is':
      return ownsText({ text: text(), exact: true });
    case 'text-matches':
      return holdsText({ regex: stringIn(args[0]), flags: args[1] && stringIn(args[1]) });
    case 'is':
    case 'where':
      return matchesAny(args);
    case 'not': {
      const matches = matchesAny(args);
      return (element, search) => !matches(element, search);
    }
    case 'light': {
      const matches = matchesAny(args);
      return (element, search) => element.getRootNode() === search.scope.getRootNode() && matches(element, search);
    }
    case 'has': {
      const list = compileList(args);
      return element => list.some(links => follow(links, searchIn(element)).size > 0);
    }
    case 'nth-match': {
      if (!number || !Number.isInteger(number)) throw malformed();
      const list = compileList(args.slice(0, -1));
      return (element, search) => anchorsOf(list, search, number).has(element);
    }
    default:
      return liesBy(name, compileList(number === undefined ? args : args.slice(0, -1)), number);
  }
}

/**
 * A layout pseudo-class, which also notes how far each match is.
 * @param {string} side
 * @param {Link[][]} list
 * @param {number} [limit]
 * @returns {Test}
 */
function liesBy(side, list, limit = side === 'near' ? NEAR_PX : Infinity) {
  return (element, search) => {
    const box = element.getBoundingClientRect();
    let least = Infinity;
    for (const anchor of anchorsOf(list, search))
      if (anchor !== element) least = Math.min(least, distance(side, box, anchor.getBoundingClientRect(), limit));
    if (least < Infinity) search.distances.set(element, least + (search.distances.get(element) ?? 0));
    return least < Infinity;
  };
}

/**
 * The gap on that side, plus how far the box is out of line.
 * @param {string} side
 * @param {DOMRect} box
 * @param {DOMRect} anchor
 * @param {number} limit
 */
function distance(side, box, anchor, limit) {
  /** @param {number[]} lengths */
  const sum = (...lengths) => lengths.reduce((total, length) => total + Math.max(length, 0), 0);
  /** @type {Record<string, number>} */
  const gaps = {
    'left-of': anchor.left - box.right,
    'right-of': box.left - anchor.right,
    above: anchor.top - box.bottom,
    below: box.top - anchor.bottom,
  };
  const gap = gaps[side] ?? sum(...Object.values(gaps));
  if (gap < 0 || gap > limit) return Infinity;
  if (side === 'near') return gap;
  return side.endsWith('-of')
    ? sum(gap, anchor.top - box.top, box.bottom - anchor.bottom)
    : sum(gap, box.left - anchor.left, anchor.right - box.right);
}
