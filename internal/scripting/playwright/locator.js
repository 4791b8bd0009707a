// Locators and frame locators. Each is only its own source text, and where that starts.
import { AIMING, actions, moreActions, waitForState } from './actions.js';
import { ariaSnapshot } from './capture.js';
import { failure } from './channel.js';
import { evaluate, holdElements, onElement } from './evaluate.js';
import { filesOf } from './files.js';
import { elementsOf, evaluateHandle, handleOf, waitForFunction } from './handles.js';
import { kind, kindOf, makeDisposable, only, stateOf, WAITING } from './kinds.js';
import { actOn, addressOf, countOf, look } from './targets.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./targets.js').Target} Target
 * @typedef {import('./kinds.js').Methods<Target>} Methods
 */

/** @param {any} value @param {Target} within @returns {string} */
function sourceOf(value, within) {
  if (value instanceof RegExp) return String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (kindOf(value)) {
    const { tab, frame, source } = targetOf(value);
    if (tab !== within.tab || frame !== within.frame) throw failure('locators that are combined must be in the same frame');
    return source;
  }
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return `{${entries.map(([key, inner]) => `${JSON.stringify(key)}: ${sourceOf(inner, within)}`)}}`;
}

/** @param {unknown} locator @returns {Target} */
export function targetOf(locator) {
  if (kindOf(locator) !== 'locator') throw failure('expected a locator');
  return stateOf(locator);
}

/** Methods that each give a longer locator. @param {string} names @param {(target: Target) => unknown} make @returns {Methods} */
const extenders = (names, make) =>
  Object.fromEntries(
    names.split(' ').map(name => [
      name,
      (/** @type {Target} */ target, /** @type {unknown[]} */ ...args) => {
        const written = args.filter(arg => arg !== undefined).map(arg => sourceOf(arg, target));
        return make({ tab: target.tab, frame: target.frame, source: `${target.source}.${name}(${written})` });
      },
    ]),
  );

/** @param {Target} target */
const asLocator = target => makeLocator(target);
/** @param {Target} target */
const asFrameLocator = target => makeFrameLocator(target);

/** @type {Methods} */
export const finders = {
  ...extenders('locator getByRole getByText getByLabel getByPlaceholder getByAltText getByTitle getByTestId', asLocator),
  ...extenders('frameLocator', asFrameLocator),
};

/** @param {Target} target @param {Target} other @param {Options} [options] */
export async function drag(target, other, options) {
  const known = `${AIMING.replace(' position', '')} sourcePosition steps targetPosition`;
  await actOn(target, 'drag', { ...only(options, known), other: addressOf(other) });
}

/** @param {Target} target @param {string} name */
const allOf = async (target, name) => (await look(target, 'property', { name, flag: true })) ?? [];

/** @param {string | Options} style */
const cssOf = style =>
  typeof style === 'string'
    ? style
    : Object.entries(style)
        .map(([name, value]) => `${name.replace(/[A-Z]/g, '-$&').toLowerCase()}: ${value}`)
        .join('; ');

/** @type {(target: Target) => any} */
const makeFrameLocator = kind('frameLocator', {
  ...finders,
  ...extenders('nth first last', asFrameLocator),
  ...extenders('owner', asLocator),
});

/** @type {(target: Target) => any} */
const makeLocator = kind(
  'locator',
  /** @type {Methods} */ ({
    ...finders,
    ...extenders('filter nth first last and or visible', asLocator),
    ...extenders('contentFrame', asFrameLocator),
    ...actions,
    ...moreActions,
    within: (target, outer) => finders.locator(targetOf(outer), makeLocator(target)),
    describe: (target, description) => makeLocator({ ...target, description }),
    description: target => target.description ?? null,
    normalize: async target => makeLocator({ tab: target.tab, frame: '', source: `page.${await look(target, 'locator')}` }),
    page: target => target.tab.object,
    toString: (/** @type {Target} */ target) => target.description ?? target.source,

    pressSequentially: actions.type,
    clear: (target, options) => actions.fill(target, '', options),
    blur: async (target, options) => evaluate(onElement(target), 'element => element.blur()', undefined, only(options)),
    dragTo: async (target, other, options) => drag(target, targetOf(other), options),
    dragBy: async (target, x, y, options) => void (await actOn(target, 'dragBy', { ...only(options), x, y })),
    async drop(target, payload, options) {
      const { files, data } = only(payload, 'files data');
      await actOn(target, 'drop', { ...only(options, `${WAITING} position`), files: filesOf(files), types: data });
    },
    async highlight(target, options) {
      await look(target, 'highlight', { text: cssOf(only(options, 'style').style ?? '') });
      return makeDisposable(() => look(target, 'unhighlight'));
    },
    hideHighlight: async target => void (await look(target, 'unhighlight')),

    count: async target => (await countOf(target)).count,
    all: async target =>
      Array.from({ length: (await countOf(target)).count }, (_, index) =>
        makeLocator({ ...target, source: `${target.source}.nth(${index})` }),
      ),
    allTextContents: target => allOf(target, 'textContent'),
    allInnerTexts: target => allOf(target, 'innerText'),
    ariaSnapshot: (target, options) => ariaSnapshot(target.tab, target, options),
    waitFor: async (target, options) => void (await waitForState(target, only(options, `${WAITING} state`))),
    waitForFunction: async (target, code, arg, options) => void (await waitForFunction(onElement(target), code, arg, options)),

    evaluate: async (target, code, arg, options) => evaluate(onElement(target), code, arg, only(options)),
    evaluateHandle: async (target, code, arg, options) => evaluateHandle(onElement(target), code, arg, only(options)),
    evaluateAll: (target, code, arg) => evaluate({ ...onElement(target), all: true }, code, arg),
    elementHandle: async (target, options) => handleOf((await holdElements(target, only(options)))[0]),
    elementHandles: elementsOf,
  }),
);
