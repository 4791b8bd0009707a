// What can be done to one element, whether a locator, a handle or a selector names it.
import { screenshot } from './capture.js';
import { failure, kindOfError } from './channel.js';
import { evaluate, onElement } from './evaluate.js';
import { filesOf } from './files.js';
import { kindOf, only, WAITING } from './kinds.js';
import { typed } from './secrets.js';
import { actOn, countOf, look, propertyOf } from './targets.js';
import { until } from './waits.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./targets.js').Target} Target
 */

export const AIMING = `${WAITING} force position scroll trial`;
const PRESSING = `${AIMING} button delay modifiers steps`;

/** @param {Target} target @param {string} name @param {Options} value */
const run = async (target, name, value) => void (await actOn(target, name, value));

/** @param {Target} target @param {Function} code @param {unknown} arg @param {Options} [options] */
const runInPage = async (target, code, arg, options) => evaluate(onElement(target), code, arg, only(options));

/** Runs in the page. @param {Element} element @param {[string, Options]} event */
function dispatch(element, [type, init]) {
  const kinds = [
    [/^(aux|dbl)?click$|^mouse|^contextmenu$/, 'MouseEvent'],
    [/^key/, 'KeyboardEvent'],
    [/pointer/, 'PointerEvent'],
    [/^touch/, 'TouchEvent'],
    [/^(focus|blur)/, 'FocusEvent'],
    [/^(drag|drop)/, 'DragEvent'],
    [/^wheel$/, 'WheelEvent'],
  ];
  const Kind = Reflect.get(window, String(kinds.find(([pattern]) => type.match(pattern))?.[1])) ?? Event;
  element.dispatchEvent(new Kind(type, { bubbles: true, cancelable: true, composed: true, ...init }));
}

/** Runs in the page. @param {HTMLElement} element */
function selectAll(element) {
  element.focus();
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) element.select();
  else getSelection()?.selectAllChildren(element);
}

/** @param {any} value */
async function optionOf(value) {
  if (kindOf(value) === 'elementHandle') return { index: await value.evaluate('option => option.index') };
  if (value === null || value === undefined) throw failure(`an option is ${value}`);
  return typeof value === 'object' ? only(value, 'value label index') : String(value);
}

/** @param {Target} target */
export const isVisible = target =>
  countOf(target).then(
    ({ visible }) => visible,
    error => (kindOfError(error) === 'Detached' ? false : Promise.reject(error)),
  );

/** @param {Target} target @param {Options} options */
export function waitForState(target, { state = 'visible', ...options }) {
  return until(target.tab, `${target.source} to be ${state}`, options, async () => {
    const { count, visible } = await countOf(target);
    return { attached: count, detached: !count, visible, hidden: !visible }[/** @type {'visible'} */ (state)];
  });
}

/** @param {Target} target @param {unknown} text @param {Options} [options] */
const typeInto = async (target, text, options) =>
  run(target, 'fill', { ...only(options, `${WAITING} delay mayDiffer`), ...typed(text), flag: true });

/** A flow's argument comes from a spreadsheet's cell. @param {unknown} flag */
function asFlag(flag) {
  if (typeof flag !== 'string') return flag;
  if (/^\s*(true|yes|y|on|x|\[x\]|1)\s*$/i.test(flag)) return true;
  if (/^\s*(false|no|n|off|\[ \]|0)?\s*$/i.test(flag)) return false;
  throw failure(`${JSON.stringify(flag)} is neither yes nor no; write true or false`);
}

/** Options are each method's last argument. @type {import('./kinds.js').Methods<Target>} */
export const actions = {
  click: async (target, options) => run(target, 'click', only(options, `${PRESSING} clickCount`)),
  dblclick: async (target, options) => run(target, 'click', { ...only(options, PRESSING), clickCount: 2 }),
  hover: async (target, options) => run(target, 'hover', only(options, `${AIMING} modifiers`)),
  tap: async (target, options) => run(target, 'tap', only(options, `${AIMING} modifiers`)),
  focus: async (target, options) => run(target, 'focus', only(options)),
  check: async (target, options) => run(target, 'check', { ...only(options, AIMING), flag: true }),
  uncheck: async (target, options) => run(target, 'check', { ...only(options, AIMING), flag: false }),
  setChecked: async (target, flag, options) => run(target, 'check', { ...only(options, AIMING), flag: asFlag(flag) }),
  fill: async (target, text, options) => run(target, 'fill', { ...only(options, `${WAITING} force mayDiffer`), ...typed(text) }),
  type: typeInto,
  press: async (target, text, options) => run(target, 'key', { ...only(options, `${WAITING} delay`), text }),
  setInputFiles: async (target, files, options) => run(target, 'upload', { ...only(options), files: filesOf(files) }),
  async selectOption(target, values, given) {
    const options = only(given, `${WAITING} force`);
    return (
      (await actOn(target, 'select', { ...options, options: await Promise.all([values ?? []].flat().map(optionOf)) })).values ??
      []
    );
  },
  dispatchEvent: (target, type, init, options) => runInPage(target, dispatch, [type, init], options),

  textContent: async (target, options) => propertyOf(target, 'textContent', only(options)),
  innerText: async (target, options) => propertyOf(target, 'innerText', only(options)),
  innerHTML: async (target, options) => propertyOf(target, 'innerHTML', only(options)),
  getAttribute: async (target, text, options) => propertyOf(target, 'attribute', { ...only(options), text }),
  inputValue: async (target, options) => look(target, 'value', only(options)),
  isChecked: async (target, options) => look(target, 'checked', only(options)),
  isEnabled: async (target, options) => (await look(target, 'inspect', only(options))).enabled,
  isDisabled: async (target, options) => !(await look(target, 'inspect', only(options))).enabled,
  isEditable: async (target, options) => (await look(target, 'inspect', only(options))).editable,
  isVisible: async (target, options) => only(options) && isVisible(target),
  isHidden: async (target, options) => only(options) && !(await isVisible(target)),
};

/** Those that a page has no shorthand for. @type {import('./kinds.js').Methods<Target>} */
export const moreActions = {
  scrollIntoViewIfNeeded: async (target, options) => run(target, 'scroll', only(options)),
  screenshot: (target, options) => screenshot(target.tab, target, options),
  async boundingBox(target, options) {
    const { visible, box } = await look(target, 'inspect', only(options));
    return visible ? box : null;
  },
  async selectText(target, given) {
    const { force, ...options } = only(given, `${WAITING} force`);
    if (!force) await waitForState(target, options);
    await runInPage(target, selectAll, undefined, options);
  },
};
