// goja knows no locales, and would take their names for a radix or pass them over. What it cannot do right is refused.
import { failure } from './channel.js';

/** @param {string} what @returns {never} */
function refuse(what) {
  throw failure(`${what} is not supported by mcp-extension in a script itself; use it inside page.evaluate()`);
}

/** @param {string} text */
const padNumbers = text => text.replace(/\d+/g, digits => digits.padStart(40, '0'));

export function installLocales() {
  const { localeCompare } = String.prototype;
  Object.defineProperty(globalThis, 'Intl', { value: new Proxy({}, { get: (_, name) => refuse(`Intl.${String(name)}`) }) });
  for (const name of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'])
    Reflect.set(Date.prototype, name, () => refuse(`A date's ${name}`));

  /** @param {unknown} [locale] @param {unknown} [options] */
  Number.prototype.toLocaleString = function (locale = 'en', options = undefined) {
    if (options || !/^en(-US|-GB)?$/.test(String(locale))) refuse('toLocaleString with options, or in another language');
    return String(Number(this.toFixed(3))).replace(/\d+/, whole => whole.replace(/\B(?=(\d{3})+$)/g, ','));
  };

  /** @param {string} other @param {unknown} [_] @param {Intl.CollatorOptions} [options] */
  String.prototype.localeCompare = function (other, _ = undefined, { numeric, ...rest } = {}) {
    if (Object.keys(rest).length) refuse(`localeCompare with ${Object.keys(rest)}`);
    const [a, b] = [String(this), String(other)].map(text => (numeric ? padNumbers(text) : text));
    return localeCompare.call(a, b);
  };
}
