// Running a script's code in a page.
import { failure } from './channel.js';
import { kindOf, stateOf } from './kinds.js';
import { act, ask } from './tabs.js';
import { addressOf, adopt } from './targets.js';
import { pack, tag, unpack } from './values.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./targets.js').Held} Held
 * @typedef {import('./targets.js').Target} Target
 * @typedef {{tab: import('./tabs.js').Tab, frame: string, document?: number, target?: Target, all?: boolean, self?: Held}} Where
 *   The code's first argument is the target's element, or all of them, or the value of self.
 */

/** Code like this may need a user's gesture, and the guards on the browser's own dialogs that come with one. */
const OPENS_SOMETHING = /\b(open|click|print|showPicker|requestSubmit|requestFullscreen)\s*\(/;
let lastID = 0;

/** @param {string} source */
function isExpression(source) {
  try {
    return Boolean(new Function(`return (${source}\n)`));
  } catch {
    return false;
  }
}

/** @param {unknown} code */
export function expressionOf(code) {
  const source = String(code).replace(/[;\s]+$/, '');
  if (isExpression(source)) return source;
  return typeof code === 'function' ? `Object.values({ ${source} })[0]` : `(0, eval)(${JSON.stringify(source)})`;
}

/** @param {Held} held */
function idOf({ id, disposed }) {
  if (disposed) throw failure('the handle is disposed');
  return id;
}

/** @param {unknown} arg */
export const packArgument = arg =>
  pack(arg, value => {
    const name = kindOf(value);
    if (name && !name.endsWith('Handle'))
      throw failure(`a ${name} cannot be passed to the page; pass a handle, as from elementHandle()`);
    return name && tag('handle', idOf(stateOf(value).root));
  });

/** @param {Where} where @param {Options} answer @returns {(Held & {node: boolean})[]} */
const heldIn = ({ tab }, { place: { frame, document }, value }) =>
  value.handles?.map((/** @type {Options} */ handle) => ({ ...handle, tab, frame, document })) ?? [];

/** @param {Where} where @param {unknown} code @param {unknown} arg @param {Options} how Options of inpage.js, and of the step. */
async function call({ tab, frame, document, target, all, self }, code, arg, { timeout, signal, again, own, ...how }) {
  const source = expressionOf(code);
  const gesture = !again && !own && (OPENS_SOMETHING.test(source) || tab.isHeard('popup', 'page', 'filechooser', 'download'));
  const keep = gesture || tab.isHeard('dialog');
  const options = { id: String(++lastID), ...how, all, keep, self: self && idOf(self), noArg: arg === undefined };
  const packed = arg === undefined ? undefined : packArgument(arg);
  const at = target && (target.root ? await adopt(target.root, target.source) : addressOf(target));
  const step = { at, timeout, signal, again, flag: gesture, code: { frame, document, all, source, arg: packed, options } };
  let answer = await (again ? ask : act)(tab, gesture ? 'gesture' : 'evaluate', step);
  while (answer.value.pending)
    answer = await ask(tab, 'handles', { signal, code: { document: answer.place.document, method: 'collect', options } });
  return answer;
}

/** @param {Where} where @param {unknown} code @param {unknown} [arg] @param {Options} [how] */
export const evaluate = async (where, code, arg, how = {}) => unpack((await call(where, code, arg, how)).value.packed);

/** Keeps the result in the page, or with `each` its items. @param {Where} where @param {unknown} code @param {unknown} [arg] */
export const evaluateAndHold = async (where, code, arg, how = {}) =>
  heldIn(where, await call(where, code, arg, { ...how, handle: true }));

export const newID = () => String(++lastID);

/** Takes hold of a target's only element, or of all. @param {Target} target @param {Options} how */
export async function holdElements(target, { all, at, ...how }) {
  const options = { id: newID(), handle: true, each: true };
  at ??= target.root ? await adopt(target.root, target.source) : addressOf(target);
  const answer = await ask(target.tab, 'handles', { ...how, at, code: { method: 'hold', all, options } });
  return heldIn(target, answer).map((held, index) => ({ ...held, element: answer.place.elements[index] }));
}

/** @param {Target} target @returns {Where} */
export function onElement(target) {
  const { tab, frame, root, source } = target;
  return root && !source ? { tab, frame, document: root.document, self: root } : { tab, frame, target };
}
