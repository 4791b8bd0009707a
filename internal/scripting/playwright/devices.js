// A page's keyboard, mouse, touchscreen and storage.
import { evaluate } from './evaluate.js';
import { kind, only } from './kinds.js';
import { typed } from './secrets.js';
import { act } from './tabs.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./tabs.js').Tab} Tab
 * @typedef {import('./kinds.js').Methods<Tab>} Methods
 */

/** @param {Tab} tab @param {string} name @param {Options} value */
const run = async (tab, name, value) => void (await act(tab, name, value));

export const makeKeyboard = kind(
  'keyboard',
  /** @type {Methods} */ ({
    press: async (tab, text, options) => run(tab, 'key', { ...only(options, 'delay'), text }),
    down: async (tab, text, options) => run(tab, 'key', { ...only(options, ''), text, type: 'down' }),
    up: async (tab, text, options) => run(tab, 'key', { ...only(options, ''), text, type: 'up' }),
    type: async (tab, text, options) => run(tab, 'type', { ...only(options, 'delay'), ...typed(text) }),
    insertText: async (tab, text) => run(tab, 'insertText', typed(text)),
    paste: async (tab, text) => run(tab, 'paste', { text: String(text) }),
  }),
);

export const makeMouse = kind(
  'mouse',
  /** @type {Methods} */ ({
    move: async (tab, x, y, options) => run(tab, 'mouseMove', { ...only(options, 'steps'), x, y }),
    click: async (tab, x, y, options) => run(tab, 'mouseClick', { ...only(options, 'button clickCount delay'), x, y }),
    dblclick: async (tab, x, y, options) => run(tab, 'mouseClick', { ...only(options, 'button delay'), x, y, clickCount: 2 }),
    down: async (tab, options) => run(tab, 'mouseDown', only(options, 'button clickCount')),
    up: async (tab, options) => run(tab, 'mouseUp', only(options, 'button clickCount')),
    wheel: (tab, x, y) => run(tab, 'wheel', { x, y }),
  }),
);

export const makeTouchscreen = kind('touchscreen', /** @type {Methods} */ ({ tap: (tab, x, y) => run(tab, 'tapAt', { x, y }) }));

/** @typedef {{tab: Tab, area: string}} Store */

/** @param {Store} store @param {string} method @param {string[]} args */
const useStorage = ({ tab, area }, method, ...args) => evaluate({ tab, frame: '' }, `args => ${area}.${method}(...args)`, args);

export const makeStorage = kind(
  'webStorage',
  /** @type {import('./kinds.js').Methods<Store>} */ ({
    getItem: (store, name) => useStorage(store, 'getItem', name),
    setItem: (store, name, value) => useStorage(store, 'setItem', name, value),
    removeItem: (store, name) => useStorage(store, 'removeItem', name),
    clear: store => useStorage(store, 'clear'),
    items: ({ tab, area }) => evaluate({ tab, frame: '' }, `Object.entries(${area}).map(([name, value]) => ({ name, value }))`),
  }),
);
