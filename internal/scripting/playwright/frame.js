// Frames. A page has all of these methods too, for its main frame.
import { actions } from './actions.js';
import { failure } from './channel.js';
import { evaluate, holdElements } from './evaluate.js';
import { readText } from './files.js';
import { evaluateHandle, handleOf, oneIn, queries, waitForFunction } from './handles.js';
import { kind, only } from './kinds.js';
import { drag, finders } from './locator.js';
import { navigationMethods } from './navigation.js';
import { ask, poll, progress } from './tabs.js';
import { propertyOf } from './targets.js';
import { sleep } from './timers.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./tabs.js').FrameState} FrameState
 * @typedef {import('./kinds.js').Methods<FrameState>} Methods
 */

/** @param {FrameState} frame */
const whereIs = ({ tab, id }) => ({ tab, frame: id });

/**
 * Gives the methods of one kind to another.
 * @template From, To
 * @param {import('./kinds.js').Methods<From>} methods
 * @param {(self: To) => From} convert
 * @returns {import('./kinds.js').Methods<To>}
 */
export const lent = (methods, convert) =>
  Object.fromEntries(Object.entries(methods).map(([name, method]) => [name, (self, ...args) => method(convert(self), ...args)]));

/** An element's methods, with a selector in front. @type {Methods} */
const shorthands = Object.fromEntries(
  Object.entries(actions).map(([name, method]) => [
    name,
    async (frame, selector, ...args) => {
      const optionsAt = method.length - 2;
      const { strict, ...options } = args[optionsAt] ?? {};
      args[optionsAt] = options;
      return method(oneIn(frame, selector, strict), ...args);
    },
  ]),
);

/** Runs in the page. @param {{name: string, attributes: Record<string, string>, content?: string}} tag */
function addTag({ name, attributes, content }) {
  const element = Object.assign(document.createElement(name), attributes);
  return new Promise((resolve, reject) => {
    element.onload = () => resolve(element);
    element.onerror = () => reject(new Error(`the ${name} did not load`));
    if (content !== undefined) element.textContent = content;
    (document.head ?? document.documentElement).append(element);
    if (name === 'script' && content !== undefined) resolve(element);
  });
}

/** @param {FrameState} frame @param {Options} source @returns {Promise<string | undefined>} */
async function contentOf({ tab }, { url, path, content }) {
  if (!url && !path && content === undefined) throw failure('one of url, path and content is needed');
  return path ? readText(tab, path) : content;
}

/** @type {Methods} */
export const frameMethods = {
  ...lent(finders, (/** @type {FrameState} */ frame) => ({ ...whereIs(frame), source: 'page' })),
  ...lent(queries, whereIs),
  ...shorthands,
  ...navigationMethods,
  url: frame => frame.url,
  title: frame => propertyOf(oneIn(frame, ':root'), 'title'),
  content: async (frame, options) => only(options, '') && propertyOf(oneIn(frame, ':root'), 'content'),
  evaluate: (frame, code, arg) => evaluate(whereIs(frame), code, arg),
  evaluateHandle: (frame, code, arg) => evaluateHandle(whereIs(frame), code, arg),
  waitForFunction: (frame, code, arg, options) => waitForFunction(whereIs(frame), code, arg, options),
  dragAndDrop: async (frame, from, to, { strict, ...options } = {}) =>
    drag(oneIn(frame, from, strict), oneIn(frame, to, strict), options),
  async waitForTimeout({ tab }, ms) {
    progress.steps++;
    await sleep(ms);
    await poll(tab);
  },
  async addScriptTag(frame, given) {
    const { url, type } = only(given, 'url path content type');
    const attributes = { ...(url && { src: url }), ...(type && { type }) };
    return evaluateHandle(whereIs(frame), addTag, { name: 'script', attributes, content: await contentOf(frame, given) });
  },
  async addStyleTag(frame, given) {
    const { url } = only(given, 'url path content');
    const tag = url ? { name: 'link', attributes: { rel: 'stylesheet', href: url } } : { name: 'style', attributes: {} };
    return evaluateHandle(whereIs(frame), addTag, { ...tag, content: await contentOf(frame, given ?? {}) });
  },
};

const makeFrame = kind(
  'frame',
  /** @type {Methods} */ ({
    ...frameMethods,
    name: frame => frame.name,
    page: frame => frame.tab.object,
    isDetached: frame => frame.detached,
    parentFrame: ({ tab, parent, detached }) =>
      parent === undefined || detached ? null : (tab.frames.get(parent)?.object ?? null),
    childFrames: ({ tab, id }) => [...tab.frames.values()].filter(({ parent }) => parent === id).map(({ object }) => object),
    async frameElement({ tab, id }) {
      const place = await ask(tab, 'owner', { code: { frame: id } });
      if (!place) throw failure('the main frame is in no element');
      const at = { document: place.document, element: place.elements[0] };
      return handleOf((await holdElements({ tab, frame: place.frame, source: '' }, { at }))[0]);
    },
  }),
);

/** @param {import('./tabs.js').Tab} tab @param {string} id @param {string} url */
export function addFrame(tab, id, url) {
  /** @type {FrameState} */
  const frame = {
    tab,
    id,
    url,
    name: '',
    documents: -1,
    moves: -1,
    pending: false,
    parsed: false,
    loaded: false,
    detached: false,
    object: null,
  };
  frame.object = makeFrame(frame);
  tab.frames.set(id, frame);
  return frame;
}
