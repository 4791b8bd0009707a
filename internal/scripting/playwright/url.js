// URL and URLSearchParams, which goja lacks.

/** @param {string} text */
const decodeQuery = text => decodeURIComponent(text.replace(/\+/g, ' '));

export class SearchParams {
  /** @param {string | Record<string, string> | string[][]} [init] @param {() => void} [changed] */
  constructor(init = '', changed = () => {}) {
    /** @type {string[][]} */
    this.pairs =
      typeof init === 'string'
        ? init
            .replace(/^\?/, '')
            .split('&')
            .filter(Boolean)
            .map(pair => [pair.replace(/=.*/s, ''), pair.replace(/^[^=]*=?/, '')].map(decodeQuery))
        : Array.isArray(init)
          ? init
          : Object.entries(init);
    this.changed = changed;
  }
  /** @param {string} name */
  getAll(name) {
    return this.pairs.filter(([key]) => key === name).map(([, value]) => value);
  }
  /** @param {string} name */
  get(name) {
    return this.getAll(name)[0] ?? null;
  }
  /** @param {string} name */
  has(name) {
    return this.getAll(name).length > 0;
  }
  /** @param {string} name @param {unknown} value */
  append(name, value) {
    this.pairs.push([name, String(value)]);
    this.changed();
  }
  /** @param {string} name */
  delete(name) {
    this.pairs = this.pairs.filter(([key]) => key !== name);
    this.changed();
  }
  /** @param {string} name @param {unknown} value */
  set(name, value) {
    const at = this.pairs.findIndex(([key]) => key === name);
    this.delete(name);
    this.pairs.splice(at < 0 ? this.pairs.length : at, 0, [name, String(value)]);
    this.changed();
  }
  keys() {
    return this.pairs.map(([name]) => name).values();
  }
  values() {
    return this.pairs.map(([, value]) => value).values();
  }
  /** @param {(value: string, name: string) => void} visit */
  forEach(visit) {
    for (const [name, value] of this.pairs) visit(value, name);
  }
  entries() {
    return this.pairs[Symbol.iterator]();
  }
  [Symbol.iterator]() {
    return this.entries();
  }
  toString() {
    return this.pairs.map(pair => pair.map(part => encodeURIComponent(part).replace(/%20/g, '+')).join('=')).join('&');
  }
}

export class Address {
  /** @param {unknown} text @param {unknown} [base] */
  constructor(text, base = '') {
    const parts = JSON.parse(native.parseURL(String(text), String(base)));
    Object.assign(this, parts);
    this.stem = parts.href.replace(/[?#].*/s, '');
    this.search = parts.search;
    this.hash = parts.hash;
    this.hostname = parts.hostname;
    this.pathname = parts.pathname;
    this.port = parts.host.slice(parts.hostname.length + 1);
    /** @type {SearchParams} */
    this.searchParams = new SearchParams(this.search, () => {
      this.search = `?${this.searchParams}`.replace(/^\?$/, '');
    });
  }
  get href() {
    return this.stem + this.search + this.hash;
  }
  set href(_) {}
  toString() {
    return this.href;
  }
  toJSON() {
    return this.href;
  }
}

/** @typedef {string | RegExp | ((url: any) => boolean)} URLPattern */

/** @param {URLPattern} pattern A string is a glob. @returns {(url: string) => boolean} */
export function urlMatcher(pattern) {
  if (typeof pattern === 'function') return url => Boolean(url) && pattern(new Address(url));
  const regex = typeof pattern === 'string' ? new RegExp(native.glob(pattern || '**')) : pattern;
  return url => url === pattern || url === `${pattern}/` || url.search(regex) >= 0;
}
