// Stands in for the events that WebDriver lacks. It lives among the page's own scripts, and every reply carries its news.
import { watchDialogs } from './dialogs.js';
import { endHush, frameElement, frameNumber, listFrames, returnFocus, wayToFocus } from './frames.js';
import { listen, takeGestures } from './gestures.js';
import { takeRequests, watchRequests } from './requests.js';

/** How long one reply waits for a promise. The session takes no other command meanwhile. */
const SLICE_MS = 100;
const KEPT_CALLS = 100;

/** @typedef {{value?: unknown, thrown?: string, pending?: true, removed?: true}} Outcome */
/** @typedef {{call(...args: unknown[]): unknown, element(handle: number): Element}} Helper */

/** @param {string} token Tells this document from every other. */
export function startWatcher(token) {
  const { stringify, parse } = JSON;
  /** The helper gets these, so that its own timers are never taken for the page's. */
  const timers = {
    setTimeout: setTimeout.bind(window),
    clearTimeout: clearTimeout.bind(window),
    requestAnimationFrame: requestAnimationFrame.bind(window),
  };
  const dialogs = watchDialogs();
  watchRequests();
  /** @type {Helper} */
  let helper;
  /** @type {Map<number, Promise<Outcome>>} */
  const calls = new Map();
  /** @type {Element[]} */
  const choosers = [];

  /** @param {number} id @returns {Promise<Outcome>} */
  const collect = id =>
    Promise.race([
      calls.get(id) ?? { thrown: 'the call was forgotten' },
      new Promise(resolve => timers.setTimeout(resolve, SLICE_MS, { pending: true })),
    ]);

  /** The call is known before it runs, because a dialog may cut its first reply off. @param {number} id @param {() => unknown} run */
  function begin(id, run) {
    /** @type {PromiseWithResolvers<Outcome>} */
    const { promise, resolve } = Promise.withResolvers();
    calls.set(id, promise).delete(id - KEPT_CALLS);
    (async () => run())().then(
      value => resolve({ value }),
      error => resolve({ thrown: describe(error) }),
    );
    return collect(id);
  }

  /** @param {string} name A frame's number, or a chooser's. */
  const nodeNamed = name => (name.startsWith('chooser') ? choosers[Number(name.slice(7))] : frameElement(Number(name)));

  /** @param {number[]} handles @param {(elements: Element[]) => Outcome | Promise<Outcome>} use */
  function withElements(handles, use) {
    let elements;
    try {
      elements = handles.map(handle => helper.element(handle));
    } catch {
      return { removed: true };
    }
    return use(elements);
  }

  /** Each gets the code that came with the request, if any, and then its arguments. @type {Record<string, (...args: any[]) => unknown>} */
  const methods = {
    look: () => ({}),
    startHelper(make) {
      helper = make(timers);
      return {};
    },
    call: (_, id, args, node) => begin(id, () => helper.call(...args, ...(node ? [nodeNamed(node)] : []))),
    callInPage: (code, id, handles) => withElements(handles, elements => begin(id, () => code.apply(document, elements))),
    collect: (_, id) => collect(id),
    frameIn: (_, handle) => withElements([handle], ([element]) => ({ value: frameNumber(element) })),
    beforeEntering: (_, number) => ({ element: frameElement(number), value: wayToFocus() }),
    returnFocus: (_, way) => ({ value: returnFocus(way) }),
    /** Returns the frame that has the focus instead, if one has. */
    insert(_, text) {
      let focused = document.activeElement;
      while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
      const frame = focused ? frameNumber(focused) : 0;
      if (!frame) document.execCommand('insertText', false, text);
      return { value: frame };
    },
    measure() {
      const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
      return {
        value: {
          scroll: { x: scrollX, y: scrollY },
          page: { width: scrollWidth, height: scrollHeight },
          viewport: { width: innerWidth, height: innerHeight },
        },
      };
    },
    scrollTo: (_, { x, y }) => ({ value: scrollTo({ left: x, top: y, behavior: 'instant' }) }),
    text: () => ({ value: document.body?.textContent.slice(0, 200) ?? '' }),
    stop: () => ({ value: stop() }),
  };

  function news() {
    const { chooser, ...gestures } = takeGestures();
    return {
      token,
      url: location.href,
      title: document.title,
      state: document.readyState,
      historyLength: history.length,
      frames: listFrames(),
      requests: takeRequests(),
      chooser: chooser ? `chooser${choosers.push(chooser) - 1}` : '',
      ...gestures,
    };
  }

  return {
    /** The session is going to another window. */
    leave: dialogs.leave,
    /** Returns JSON, and beside it an element if the method has one. @param {string} json @param {Function} [code] */
    async run(json, code) {
      const { meantFor, method, args } = parse(json);
      dialogs.enter();
      listen();
      endHush();
      const gone = Boolean(meantFor) && meantFor !== token;
      const { element, ...outcome } = /** @type {Outcome & {element?: Element}} */ (
        gone ? { gone } : await methods[method](code, ...args)
      );
      return [stringify({ ...outcome, news: news() }), element ?? null];
    },
  };
}

/** JavaScriptCore has its own words for the commonest mistake; the agent gets those of the other engines. @param {unknown} error */
function describe(error) {
  const text = typeof error === 'object' && !(error instanceof Error) ? JSON.stringify(error) : String(error);
  return text.replace(/^ReferenceError: Can't find variable: (.*)/, 'ReferenceError: $1 is not defined');
}
