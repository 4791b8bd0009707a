// CSS counters, after https://www.w3.org/TR/css-lists-3/#auto-numbering. No API gives their values, so they are counted again.
import { flatChildren } from './dom.js';
import { perCall } from './memo.js';

/** @typedef {Readonly<{value: number, scope: Element | null, outer?: Counter}>} Counter It lasts until the end of `scope`. */

const MAX_DEPTH = 500;
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
/** @type {Record<string, string>} */
const SYMBOLS = { circle: '◦', disc: '•', none: '', square: '▪' };

const printedCounters = perCall(countAll);

/**
 * The values of the nested counters of one name, outermost first.
 * @param {Element} element @param {'::before' | '::after'} pseudo @param {string} name
 */
export function counterValues(element, pseudo, name) {
  const innermost = printedCounters(document)[pseudo].get(element)?.get(name);
  const values = [];
  for (let counter = innermost; counter; counter = counter.outer) values.unshift(counter.value);
  return values.length ? values : [0];
}

/** The counters at each pseudo-element that prints one. @param {Document} document */
function countAll(document) {
  /** @type {Record<'::before' | '::after', Map<Element, Map<string, Counter>>>} */
  const printed = { '::before': new Map(), '::after': new Map() };
  /** The innermost counter of each name. @type {Map<string, Counter>} */
  const counters = new Map();

  /** @param {Element} element @param {'::before' | '::after'} pseudo */
  const visitPseudo = (element, pseudo) => {
    const style = getComputedStyle(element, pseudo);
    const { content } = style;
    if (content === 'none' || style.display === 'none') return;
    apply(counters, style, element);
    if (content.includes('counter')) printed[pseudo].set(element, new Map(counters));
  };
  /** @param {Element} element @param {Element | null} parent @param {number} depth */
  const visit = (element, parent, depth) => {
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none' || depth > MAX_DEPTH) return;
    if (element.matches('ol, ul, menu'))
      reset(counters, 'list-item', element instanceof HTMLOListElement ? element.start - 1 : 0, element);
    if (display === 'list-item' && !style.counterIncrement.includes('list-item'))
      change(counters, 'list-item', parent, last => (element instanceof HTMLLIElement && element.value) || last + 1);
    apply(counters, style, parent, element);
    visitPseudo(element, '::before');
    for (const child of flatChildren(element)) if (child instanceof Element) visit(child, element, depth + 1);
    visitPseudo(element, '::after');
    for (const [name, { scope, outer }] of counters) {
      if (scope !== element) continue;
      if (outer) counters.set(name, outer);
      else counters.delete(name);
    }
  };
  visit(document.documentElement, null, 0);
  return printed;
}

/** @param {Map<string, Counter>} counters @param {CSSStyleDeclaration} style @param {Element | null} parent @param {Element} [element] */
function apply(counters, style, parent, element) {
  for (const [name, value] of pairs(style.counterReset)) {
    // Later siblings inherit a new counter, unless their parent has one of that name.
    const nested = counters.has(name) && counters.get(name)?.scope !== parent;
    reset(counters, name, value, nested && element ? element : parent);
  }
  for (const [name, value] of pairs(style.counterIncrement)) change(counters, name, parent, last => last + value);
  for (const [name, value] of pairs(style.counterSet)) change(counters, name, parent, () => value);
}

/** @param {Map<string, Counter>} counters @param {string} name @param {number} value @param {Element | null} scope */
function reset(counters, name, value, scope) {
  const current = counters.get(name);
  counters.set(name, { value, scope, outer: current?.scope === scope ? current.outer : current });
}

/** @param {Map<string, Counter>} counters @param {string} name @param {Element | null} scope @param {(last: number) => number} next */
function change(counters, name, scope, next) {
  const counter = counters.get(name) ?? { value: 0, scope };
  counters.set(name, { ...counter, value: next(counter.value) });
}

/** @param {string} list A computed value such as "part 0 step 2". @returns {[string, number][]} */
const pairs = list =>
  list === 'none' ? [] : [...list.matchAll(/(\S+) (-?\d+)/g)].map(([, name, value]) => [name, Number(value)]);

/** Writes a value in a counter style; in one that is not known here, as a decimal. @param {number} value @param {string} style */
export function formatCounter(value, style) {
  if (Object.hasOwn(SYMBOLS, style)) return SYMBOLS[style];
  if (style === 'decimal-leading-zero') return String(value).padStart(2, '0');
  const [, casing, system] = /^(lower|upper)-(alpha|latin|roman)$/.exec(style) ?? [];
  if (!system || value < 1 || (system === 'roman' && value > 3999)) return String(value);
  const text = system === 'roman' ? roman(value) : alphabetic(value);
  return casing === 'upper' ? text.toUpperCase() : text;
}

/** @param {number} value @returns {string} */
const alphabetic = value =>
  value ? alphabetic(Math.floor((value - 1) / 26)) + String.fromCharCode(97 + ((value - 1) % 26)) : '';

/** @param {number} value @returns {string} */
function roman(value) {
  const numeral = ROMAN.find(([, worth]) => worth <= value);
  return numeral ? numeral[0] + roman(value - numeral[1]) : '';
}
