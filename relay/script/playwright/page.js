// The page object, with its frames, keyboard, mouse and context.
import { ask, defaults } from './channel.js';
import { act, known, listen, nextEvent, poll, unlisten, until } from './events.js';
import { Address, sleep } from './globals.js';
import { evaluateIn, extenders, FINDERS, screenshotOf } from './locator.js';
import { checkNames, forwarding, optionsIndex } from './options.js';
import { addRoute, removeRoutes, urlMatcher } from './routes.js';
import { strict } from './strict.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {Record<string, (...args: any[]) => unknown>} Methods
 */

/** Locator methods that a page or frame also has, with a selector in front. */
const SHORTHANDS =
  `check click dblclick dispatchEvent fill focus getAttribute hover innerHTML innerText inputValue isChecked isDisabled
  isEditable isEnabled isHidden isVisible press selectOption setChecked setInputFiles textContent type uncheck`.split(/\s+/);

/** @param {Options} [options] */
const lenient = options => ({ ...options, strict: undefined });

/** What a page and a frame have in common. @param {string} source `page`, or a locator that ends in a frame @returns {Methods} */
function frameMethods(source) {
  const finders = extenders(source, FINDERS);
  /** A selector's first match, or with `strict` its only one. @param {string} selector @param {Options} [options] */
  const first = (selector, options) => (options?.strict ? finders.locator(selector) : finders.locator(selector).first());
  /** @param {string} name */
  const shorthand = name =>
    forwarding((/** @type {string} */ selector, /** @type {any[]} */ ...args) => {
      const options = args[optionsIndex(name)];
      if (options) args[optionsIndex(name)] = lenient(options);
      return first(selector, options)[name](...args);
    });
  /** @param {unknown} code @param {unknown} [arg] */
  const evaluate = (code, arg) => evaluateIn(source === 'page' ? '' : source, code, arg);
  /** @type {Methods} */
  const methods = {
    ...finders,
    ...Object.fromEntries(SHORTHANDS.map(name => [name, shorthand(name)])),
    evaluate: (code, arg) => evaluate(code, arg).finally(poll),
    title: () => evaluate('document.title'),
    content: () =>
      evaluate(
        '(document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "") + document.documentElement.outerHTML',
      ),
    async $(selector, options) {
      const count = await finders.locator(selector).count();
      if (options?.strict && count > 1) throw new Error(`strict mode violation: ${selector} matches ${count} elements`);
      return count ? first(selector) : null;
    },
    $$: selector => finders.locator(selector).all(),
    $eval: (selector, code, arg, options) => first(selector, options).evaluate(code, arg),
    $$eval: (selector, code, arg) => finders.locator(selector).evaluateAll(code, arg),
    dragAndDrop: (from, to, options) => first(from, options).dragTo(first(to, options), lenient(options)),
    waitForTimeout: ms => sleep(ms).then(poll),
    waitForSelector: (selector, options) =>
      first(selector)
        .waitFor(lenient(options))
        .then(() => (/hidden|detached/.test(options?.state) ? null : methods.$(selector, options))),
    async waitForFunction(code, arg, options) {
      const value = await until('the function to return something truthy', options, () =>
        evaluate(code, arg).catch(error => (error.name === 'NoResultError' ? undefined : Promise.reject(error))),
      );
      return strict('handle', { jsonValue: async () => value });
    },
  };
  return methods;
}

/** A navigation has waited for its document already, so only the later states are left. @param {Options} [options] */
async function reachState({ waitUntil, timeout } = {}) {
  if (waitUntil === 'load' || waitUntil === 'networkidle')
    await act('load', { text: waitUntil, timeout: timeout ?? known.timeout });
}

/** @param {string} name @param {Options} value @param {Options} [options] */
async function navigation(name, value, options) {
  known.document = undefined;
  await act(name, { ...value, limit: options?.timeout });
  await reachState(options);
  return known.document ?? null;
}

/** @param {'request' | 'response'} event @param {any} pattern @param {Options} [options] */
function nextTraffic(event, pattern, options) {
  const matcher = typeof pattern === 'function' ? undefined : urlMatcher(pattern);
  return nextEvent(event, async value => (matcher ? (await matcher)(value.url()) : pattern(value)), options);
}

/** @param {unknown} wanted @param {string} actual */
const fits = (wanted, actual) => wanted === undefined || (wanted instanceof RegExp ? wanted.test(actual) : wanted === actual);

/** @param {() => unknown} page @returns {Methods} */
const contextMethods = page => ({
  async cookies(urls) {
    const wanted = [urls ?? []].flat().map(url => new Address(url));
    return ((await ask('cookies')) ?? []).filter(
      (/** @type {Options} */ { domain, path }) =>
        !wanted.length ||
        wanted.some(
          ({ hostname, pathname }) =>
            (hostname === domain || (domain.startsWith('.') && `.${hostname}`.endsWith(domain))) && pathname.startsWith(path),
        ),
    );
  },
  addCookies: cookies =>
    ask('addCookies', {
      cookies: cookies.map((/** @type {Options} */ { url, ...cookie }) => {
        checkNames('addCookies', cookie, 'name value domain path expires httpOnly secure sameSite');
        return url
          ? {
              domain: new Address(url).hostname,
              path: new Address(url).pathname.replace(/[^/]*$/, ''),
              secure: url.startsWith('https:'),
              ...cookie,
            }
          : cookie;
      }),
    }),
  async clearCookies({ name, domain, path } = {}) {
    const all = (await ask('cookies')) ?? [];
    await ask('clearCookies', {
      cookies: all.filter((/** @type {Options} */ c) => fits(name, c.name) && fits(domain, c.domain) && fits(path, c.path)),
    });
  },
  setOffline: flag => ask('offline', { flag }),
  route: addRoute,
  unroute: removeRoutes,
  pages: () => [page()],
});

/** @type {Methods} */
const keyboard = {
  press: (text, options) => act('key', { ...options, text }),
  down: text => act('key', { text, type: 'down' }),
  up: text => act('key', { text, type: 'up' }),
  type: async (text, options) => void (await act('type', { ...options, text })),
  insertText: async text => void (await act('insertText', { text })),
};

/** @type {Methods} */
const mouse = {
  move: (x, y, options) => act('mouseMove', { x, y, number: options?.steps }),
  click: (x, y, options) => act('mouseClick', { ...options, x, y }),
  dblclick: (x, y, options) => act('mouseClick', { ...options, x, y, clickCount: 2 }),
  down: options => act('mouseDown', options),
  up: options => act('mouseUp', options),
  wheel: (x, y) => act('wheel', { x, y }),
};

/** @type {Methods} */
const waits = {
  waitForLoadState(text, options) {
    checkNames('waitForLoadState', { waitUntil: text }, 'waitUntil');
    return act('load', { text, timeout: options?.timeout ?? known.timeout });
  },
  waitForRequest: (pattern, options) => nextTraffic('request', pattern, options),
  waitForResponse: (pattern, options) => nextTraffic('response', pattern, options),
  waitForEvent: (event, options) =>
    nextEvent(event, (typeof options === 'function' ? options : options?.predicate) ?? (() => true), options),
  async waitForNavigation(options) {
    const matcher = options?.url && urlMatcher(options.url);
    await nextEvent('framenavigated', async frame => !matcher || (await matcher)(frame.url()), options);
    await reachState(options);
    return known.document ?? null;
  },
  async waitForURL(pattern, options) {
    const matches = await urlMatcher(pattern);
    await until(`the URL ${pattern}`, options, () => poll().then(() => matches(known.url)));
    await reachState(options);
  },
};

export function makePage() {
  /** @param {Options} frame @returns {Options} */
  const frameOf = ({ source, name, url }) => strict('frame', { ...frameMethods(source), name: () => name, url: () => url });
  /** @type {() => Options[]} */
  const frames = () => [frameOf({ source: 'page', name: '', url: known.url }), ...known.frames.map(frameOf)];
  /** @type {Methods} */
  const methods = {
    ...frameMethods('page'),
    ...waits,
    url: () => known.url,
    goto: (text, options) => navigation('goto', { text: String(text) }, options),
    reload: options => navigation('reload', {}, options),
    goBack: options => navigation('traverse', { number: -1 }, options),
    goForward: options => navigation('traverse', { number: 1 }, options),
    setContent: (html, options) =>
      evaluateIn('', 'html => { document.open(); document.write(html); document.close() }', html).then(() => reachState(options)),
    screenshot: options => screenshotOf('', options),
    ariaSnapshot: options => ask('snapshot', options),
    viewportSize: () => ({ width: known.width, height: known.height }),
    setViewportSize: async size => void (await act('resize', size)),
    emulateMedia: media => act('media', { media }),
    setDefaultTimeout(timeout) {
      known.timeout = timeout;
      defaults.timeout = timeout;
    },
    frames,
    mainFrame: () => frames()[0],
    frame: wanted =>
      frames().find(
        frame => fits(wanted.name ?? (wanted.url ? undefined : wanted), frame.name()) && fits(wanted.url, frame.url()),
      ) ?? null,
    route: addRoute,
    unroute: removeRoutes,
    unrouteAll: () => removeRoutes(),
    on: listen,
    off: unlisten,
    removeListener: unlisten,
    once: (event, listener) =>
      listen(event, function once(/** @type {unknown} */ value) {
        unlisten(event, once);
        return listener(value);
      }),
    context: () =>
      strict(
        'context',
        contextMethods(() => page),
      ),
    isClosed: () => false,
  };
  const page = strict('page', { ...methods, keyboard: strict('keyboard', keyboard), mouse: strict('mouse', mouse) });
  return page;
}
