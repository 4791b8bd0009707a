// Values and elements that stay in the page. Each is a target with a root and no source.
import { actions, isVisible, moreActions, waitForState } from './actions.js';
import { failure, kindOfError } from './channel.js';
import { evaluate, evaluateAndHold, holdElements, newID, onElement } from './evaluate.js';
import { kind, only, WAITING } from './kinds.js';
import { ask } from './tabs.js';
import { look } from './targets.js';
import { until } from './waits.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./evaluate.js').Where} Where
 * @typedef {import('./targets.js').Held} Held
 * @typedef {import('./targets.js').Target} Target
 * @typedef {Target & {root: Held, object?: any}} Handle
 */

const OWN = { own: true };

/** @param {Held & {node: boolean}} root */
export function handleOf(root) {
  /** @type {Handle} */
  const handle = { tab: root.tab, frame: root.frame, source: '', root };
  handle.object = (root.node ? makeElementHandle : makeHandle)(handle);
  return handle.object;
}

/** @param {Where} where @param {unknown} code @param {unknown} [arg] @param {Options} [how] */
export const evaluateHandle = async (where, code, arg, how) => handleOf((await evaluateAndHold(where, code, arg, how))[0]);

/** @param {Target} target @returns {Promise<any[]>} */
export const elementsOf = async target => (await holdElements(target, { all: true })).map(handleOf);

/** @param {Where} where @param {unknown} code @param {unknown} arg @param {Options} [given] */
export async function waitForFunction(where, code, arg, given) {
  const options = only(given, `${WAITING} polling`);
  const how = { id: newID(), truthy: true, again: true, timeout: options.timeout };
  const probe = () =>
    evaluateAndHold(where, code, arg, how).then(
      ([held]) => held,
      error => (kindOfError(error) === 'NoResult' ? undefined : Promise.reject(error)),
    );
  return handleOf(await until(where.tab, 'the function to return something truthy', options, probe));
}

/** @param {{tab: Target['tab'], root?: Held} & ({frame: string} | {id: string})} scope @param {string} selector @returns {Target} */
function allIn(scope, selector) {
  if (typeof selector !== 'string') throw failure(`the selector must be a string, not ${typeof selector}`);
  const frame = 'frame' in scope ? scope.frame : scope.id;
  return { tab: scope.tab, frame, root: scope.root, source: `page.locator(${JSON.stringify(selector)})` };
}

/** A selector's first match, or with `strict` its only one. @param {Parameters<typeof allIn>[0]} scope @param {string} selector */
export function oneIn(scope, selector, strict = false) {
  const all = allIn(scope, selector);
  return strict ? all : { ...all, source: `${all.source}.first()` };
}

/** @param {Target} target */
async function elementIfAny(target) {
  const found = await elementsOf(target);
  if (found.length > 1) throw failure(`strict mode violation: ${target.source} matches ${found.length} elements`);
  return found[0] ?? null;
}

/** What a frame and an element both have. @type {import('./kinds.js').Methods<Parameters<typeof allIn>[0]>} */
export const queries = {
  $: async (scope, selector, options) => elementIfAny(oneIn(scope, selector, only(options, 'strict').strict)),
  $$: async (scope, selector) => elementsOf(allIn(scope, selector)),
  $eval: async (scope, selector, code, arg, options) =>
    evaluate(onElement(oneIn(scope, selector, only(options, 'strict').strict)), code, arg),
  $$eval: async (scope, selector, code, arg) => evaluate({ ...onElement(allIn(scope, selector)), all: true }, code, arg),
  async waitForSelector(scope, selector, given) {
    const { strict, ...options } = only(given, `${WAITING} state strict`);
    await waitForState(oneIn(scope, selector), options);
    return /hidden|detached/.test(options.state) ? null : elementIfAny(oneIn(scope, selector, strict));
  },
};

/** @type {import('./kinds.js').Methods<Handle>} */
const handleMethods = {
  evaluate: (handle, code, arg) => evaluate(onElement(handle), code, arg),
  evaluateHandle: (handle, code, arg) => evaluateHandle(onElement(handle), code, arg),
  jsonValue: handle => evaluate(onElement(handle), 'value => value', undefined, OWN),
  getProperty: (handle, name) => evaluateHandle(onElement(handle), '(value, name) => value[name]', name, OWN),
  async getProperties(handle) {
    const names = await evaluate(
      onElement(handle),
      'value => (Object(value) === value ? Object.keys(value) : [])',
      undefined,
      OWN,
    );
    const held = await evaluateAndHold(onElement(handle), '(value, names) => names.map(name => value[name])', names, {
      ...OWN,
      each: true,
    });
    return new Map(held.map((one, index) => [names[index], handleOf(one)]));
  },
  async dispose({ tab, root }) {
    root.disposed = true;
    const code = { document: root.document, method: 'dispose', options: { id: root.id } };
    await ask(tab, 'handles', { code }).catch(() => {}); // It went with its document.
  },
  asElement: () => null,
  toString: (/** @type {Handle} */ { root }) => root.preview,
};

/** @type {Record<string, (handle: Handle) => unknown>} */
const STATES = {
  visible: isVisible,
  hidden: async handle => !(await isVisible(handle)),
  enabled: handle => actions.isEnabled(handle),
  disabled: handle => actions.isDisabled(handle),
  editable: handle => actions.isEditable(handle),
  stable: handle =>
    evaluate(
      onElement(handle),
      `async element => {
        const box = () => new Promise(requestAnimationFrame).then(() => JSON.stringify(element.getBoundingClientRect()));
        return (await box()) === (await box());
      }`,
      undefined,
      OWN,
    ),
};

/** It works on an element that has left its document too. @param {string} code */
const reading = code => (/** @type {Handle} */ handle, /** @type {unknown} */ arg) => evaluate(onElement(handle), code, arg, OWN);

const makeHandle = kind('jsHandle', handleMethods);

/** @type {(handle: Handle) => any} */
const makeElementHandle = kind(
  'elementHandle',
  /** @type {import('./kinds.js').Methods<Handle>} */ ({
    ...handleMethods,
    ...actions,
    ...moreActions,
    ...queries,
    textContent: reading('node => node.textContent'),
    innerText: reading('element => element.innerText'),
    innerHTML: reading('element => element.innerHTML'),
    getAttribute: reading('(element, name) => element.getAttribute(name)'),
    asElement: handle => handle.object,
    toString: () => 'JSHandle@node',
    ownerFrame: async ({ tab, frame }) => tab.frames.get(frame)?.object ?? null,
    async contentFrame(handle) {
      const place = await look(handle, 'frameIn');
      return place ? handle.tab.frames.get(place.frame)?.object : null;
    },
    async waitForElementState(handle, state, options) {
      if (!Object.hasOwn(STATES, state)) throw failure(`state must be one of ${Object.keys(STATES).join(', ')}`);
      await until(handle.tab, `the element to be ${state}`, only(options), () => STATES[state](handle));
    },
  }),
);
