// Init scripts and exposed functions.
import { failure } from './channel.js';
import { expressionOf, packArgument } from './evaluate.js';
import { readText } from './files.js';
import { makeDisposable, only } from './kinds.js';
import { ask, context, Tab, tabOf, tabs, watch } from './tabs.js';
import { unpack } from './values.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./tabs.js').Scope} Scope
 * @typedef {{text?: string, name?: string, callback?: Function}} Preload
 */

let lastNumber = 0;

/** @param {Tab} tab @param {number} number @param {Preload} preload */
const put = (tab, number, { text, name }) => ask(tab, 'preload', { number, text, name });

/** @param {Scope} scope @param {Preload} preload */
async function add(scope, preload) {
  const number = ++lastNumber;
  const reached = () => (scope instanceof Tab ? [scope] : [...tabs.values()].filter(tab => tab.followed));
  for (const tab of reached()) await put(tab, number, preload);
  scope.preloads.set(number, preload);
  watch();
  return makeDisposable(() => scope.preloads.delete(number) && Promise.all(reached().map(tab => put(tab, number, {}))));
}

/** Gives a new tab what the context has. @param {Tab} tab */
export const inheritPreloads = tab => Promise.all([...context.preloads].map(([number, preload]) => put(tab, number, preload)));

/** @param {Scope} scope @param {string} name */
const exposedIn = (scope, name) => [...scope.preloads.values(), ...context.preloads.values()].find(other => other.name === name);

/** @param {Tab} tab @param {Options} place @param {Options} call As inpage.js has it. */
export async function answerCall(tab, { frame, document }, { id, name, args }) {
  const source = { context: context.object, page: tab.object, frame: tab.frames.get(frame)?.object };
  let [failed, result] = [false, /** @type {unknown} */ (undefined)];
  try {
    const callback = exposedIn(tab, name)?.callback;
    if (!callback) throw new Error(`${name} is no longer exposed`);
    result = await callback(source, ...unpack(args));
  } catch (error) {
    [failed, result] = [true, error];
  }
  const code = { document, method: 'answer', options: { id, failed }, arg: packArgument(result) };
  await ask(tab, 'handles', { code }).catch(() => {}); // The document that asked may be gone.
}

/** @param {Scope} scope @param {string} name @param {Function} callback @param {Options} [options] */
async function exposeBinding(scope, name, callback, options) {
  only(options, '');
  if (exposedIn(scope, name)) throw failure(`Function "${name}" has been already registered`);
  return add(scope, { name, callback });
}

/** @type {import('./kinds.js').Methods<Scope>} */
export const preloadMethods = {
  async addInitScript(scope, script, arg) {
    if (typeof script === 'function') return add(scope, { text: `(${expressionOf(script)})(${JSON.stringify(arg) ?? ''})` });
    const { path, content } = typeof script === 'string' ? { path: '', content: script } : only(script, 'path content');
    return add(scope, { text: path ? await readText(tabOf(scope), path) : content });
  },
  exposeBinding,
  exposeFunction: (scope, name, callback) =>
    exposeBinding(scope, name, (/** @type {unknown} */ _, /** @type {unknown[]} */ ...args) => callback(...args)),
};
