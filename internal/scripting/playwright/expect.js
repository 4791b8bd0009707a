// expect(), whose matchers for locators and pages try again until they hold.
import { failure } from './channel.js';
import { evaluate, onElement } from './evaluate.js';
import { kind, kindOf, only, stateOf } from './kinds.js';
import { isEqual, shown, valueMatchers } from './matchers.js';
import { poll } from './tabs.js';
import { clearOverlays, look, propertyOf } from './targets.js';
import { sleep } from './timers.js';
import { urlMatcher } from './url.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./targets.js').Target} Target
 * @typedef {{pass: boolean | undefined, received: unknown}} Outcome With nothing to judge, it passes neither way.
 * @typedef {{subject: any, not: boolean, message?: string, timeout?: number}} Expectation
 * @typedef {(subject: any, ...args: any[]) => {expected?: unknown, options?: Options, probe: () => Promise<Outcome>}} Matcher
 */

const [TIMEOUT_MS, RETRY_MS] = [5000, 50];

/** @param {string} text */
const collapse = text => text.replace(/\s+/g, ' ').trim();

/** @param {string | null} actual @param {string | RegExp} wanted @param {Options} how */
function textFits(actual, wanted, { ignoreCase, part, spaces } = {}) {
  if (actual === null) return false;
  if (wanted instanceof RegExp)
    return new RegExp(
      wanted,
      ignoreCase === undefined ? wanted.flags : wanted.flags.replace('i', '') + (ignoreCase ? 'i' : ''),
    ).test(actual);
  const [have, want] = [actual, String(wanted)]
    .map(text => (spaces ? collapse(text) : text))
    .map(text => (ignoreCase ? text.toLowerCase() : text));
  return part ? have.includes(want) : have === want;
}

/** @param {Target} target @param {string} name @param {string} [text] @returns {Promise<any[]>} */
async function allOf(target, name, text) {
  await clearOverlays(target.tab);
  return (await look(target, 'property', { name, text, flag: true, again: true })) ?? [];
}

/**
 * Judges a property of a locator's only element.
 * @param {Target} target
 * @param {[name: string, of?: string]} property
 * @param {(value: any) => boolean} holds
 * @param {boolean} [ifMissing]
 * @returns {() => Promise<Outcome>}
 */
const probing = (target, property, holds, ifMissing) => async () => {
  const values = await allOf(target, ...property);
  if (values.length > 1) throw failure(`strict mode violation: ${target.source} matches ${values.length} elements`);
  return values.length ? { pass: holds(values[0]), received: values[0] } : { pass: ifMissing, received: 'no element' };
};

/** @param {string} name @param {boolean} wanted @param {boolean} [ifFalse] Whether no element counts as false. @returns {Matcher} */
const state = (name, wanted, ifFalse) => (target, given) => {
  const options = only(given, `timeout ${name}`);
  const expected = options[name] ?? wanted;
  return { options, probe: probing(target, [name], value => value === expected, ifFalse ? !expected : undefined) };
};

/**
 * A list of texts is matched with all of the locator's elements.
 * @param {[name: string, of?: string]} property
 * @param {Options} how
 * @param {typeof textFits} fits
 * @returns {Matcher}
 */
const text =
  (property, how = {}, fits = textFits) =>
  (target, expected, given) => {
    const options = only(given, 'timeout ignoreCase useInnerText');
    /** @type {typeof property} */
    const read = options.useInnerText ? ['innerText'] : property;
    const holds = (/** @type {string} */ value, wanted = expected) => fits(value, wanted, { ...how, ...options });
    if (!Array.isArray(expected)) return { expected, options, probe: probing(target, read, holds) };
    async function probe() {
      const received = await allOf(target, ...read);
      const matched = received.reduce(
        (count, value) => count + Number(count < expected.length && holds(value, expected[count])),
        0,
      );
      return { pass: matched === expected.length && (how.part || received.length === matched), received };
    }
    return { expected, options, probe };
  };

/** @type {typeof textFits} */
const hasClasses = (actual, wanted) =>
  collapse(String(wanted))
    .split(' ')
    .every(name => actual?.split(/\s+/).includes(name));

/** @type {Record<string, Matcher>} */
const locatorMatchers = {
  toBeAttached: state('attached', true, true),
  toBeVisible: state('visible', true, true),
  toBeHidden: state('visible', false, true),
  toBeChecked: state('checked', true),
  toBeEnabled: state('enabled', true),
  toBeDisabled: state('enabled', false),
  toBeEditable: state('editable', true),
  toBeEmpty: state('empty', true),
  toBeFocused: state('focused', true),
  toBeInViewport(target, given) {
    const options = only(given, 'timeout ratio');
    return { options, probe: probing(target, ['inViewport'], ratio => ratio > 0 && ratio >= (options.ratio ?? 0) - 1e-9, false) };
  },
  toHaveText: text(['text'], { spaces: true }),
  toContainText: text(['text'], { spaces: true, part: true }),
  toHaveValue: text(['value']),
  toHaveId: text(['attribute', 'id']),
  toHaveClass: text(['attribute', 'class']),
  toContainClass: text(['attribute', 'class'], {}, hasClasses),
  toHaveRole: text(['role']),
  toHaveAccessibleName: text(['name'], { spaces: true }),
  toHaveAccessibleDescription: text(['description'], { spaces: true }),
  toHaveCSS: (target, name, expected, options) => text(['css', name])(target, expected, options),
  toHaveAttribute(target, name, expected, options) {
    const given = typeof expected === 'string' || expected instanceof RegExp;
    return text(['attribute', name])(target, given ? expected : /(?:)/, given ? options : expected);
  },
  toHaveValues(target, expected, options) {
    const holds = (/** @type {string[]} */ values) =>
      values.length === expected.length && values.every((value, index) => textFits(value, expected[index]));
    return { expected, options: only(options, 'timeout'), probe: probing(target, ['values'], holds) };
  },
  toHaveCount: (target, expected, options) => ({
    expected,
    options: only(options, 'timeout'),
    probe: () => look(target, 'count', { again: true }).then(({ count }) => ({ pass: count === expected, received: count })),
  }),
  toHaveJSProperty: (target, name, expected, options) => ({
    expected,
    options: only(options, 'timeout'),
    async probe() {
      const read = '(all, name) => all.map(element => name.split(".").reduce((value, key) => value?.[key], element))';
      const values = await evaluate({ ...onElement(target), all: true }, read, name, { again: true, id: 'expect' });
      return { pass: values.length === 1 ? isEqual(values[0], expected) : undefined, received: values[0] };
    },
  }),
};

/** @type {Record<string, Matcher>} */
const pageMatchers = {
  toHaveTitle: (tab, expected, options) => ({
    expected,
    options: only(options, 'timeout'),
    async probe() {
      const received = await propertyOf({ tab, frame: '', source: ':root' }, 'title', { again: true });
      return { pass: textFits(received, expected, { spaces: true }), received };
    },
  }),
  toHaveURL: (tab, expected, options) => ({
    expected,
    options: only(options, 'timeout ignoreCase'),
    async probe() {
      await poll(tab);
      const { url } = tab.main;
      const fits =
        typeof expected === 'function' ? urlMatcher(expected)(url) : textFits(url, expected, options) || url === `${expected}/`;
      return { pass: fits, received: url };
    },
  }),
};

/** @param {Expectation} expectation @param {unknown} expected @param {unknown} received @param {string} [more] */
function mismatch({ not, message }, expected, received, more = '') {
  const wanted = expected === undefined ? (not ? 'the opposite' : 'it to hold') : (not ? 'not ' : '') + shown(expected);
  return failure(`${message ? `${message}: ` : ''}expected ${wanted}, but received ${shown(received)}${more}`);
}

/** @param {Expectation} expectation @param {ReturnType<Matcher>} matcher */
async function retry(expectation, { expected, options, probe }) {
  const limit = options?.timeout ?? expectation.timeout ?? TIMEOUT_MS;
  for (const start = Date.now(); ; await sleep(RETRY_MS)) {
    const { pass, received } = await probe();
    if (pass === !expectation.not) return;
    const subject = expectation.subject.source ? ` from ${expectation.subject.source}` : '';
    if (limit && Date.now() - start >= limit) throw mismatch(expectation, expected, received, `${subject} (waited ${limit} ms)`);
  }
}

/**
 * @template Judge
 * @param {Record<string, Judge>} matchers
 * @param {(expectation: Expectation, matcher: Judge, args: any[]) => unknown} run
 * @param {import('./kinds.js').Methods<Expectation>} [more]
 */
function expectations(matchers, run, more) {
  /** @type {import('./kinds.js').Methods<Expectation>} */
  const methods = Object.fromEntries(
    Object.entries(matchers).map(([name, one]) => [name, (self, ...args) => run(self, one, args)]),
  );
  const make = kind('expect', { ...methods, ...more });
  return (/** @type {Omit<Expectation, 'not'>} */ about) =>
    make({ ...about, not: false }, { not: make({ ...about, not: true }) });
}

/** @param {Record<string, Matcher>} matchers */
const retrying = matchers => expectations(matchers, async (self, matcher, args) => retry(self, matcher(self.subject, ...args)));

/** @type {Record<string, ReturnType<typeof retrying>>} */
const BY_KIND = { locator: retrying(locatorMatchers), page: retrying(pageMatchers) };

const ofValue = expectations(
  valueMatchers,
  (self, holds, args) => {
    if (Boolean(holds(self.subject, ...args)) === self.not) throw mismatch(self, args[0], self.subject);
  },
  {
    async toBeOK(self) {
      if (self.subject.ok() === self.not) throw mismatch(self, 'a status of 2xx', self.subject.status());
    },
    toPass: (self, options) =>
      retry(self, {
        options: only(options, 'timeout intervals'),
        probe: () =>
          (async () => self.subject())().then(
            () => ({ pass: true, received: 'no error' }),
            received => ({ pass: false, received }),
          ),
      }),
  },
);

const ofPolled = expectations(valueMatchers, (self, holds, args) =>
  retry(self, {
    expected: args[0],
    async probe() {
      const received = await self.subject();
      return { pass: Boolean(holds(received, ...args)), received };
    },
  }),
);

/** @param {unknown} subject @param {string} [message] */
export function expect(subject, message) {
  const make = BY_KIND[kindOf(subject) ?? ''];
  return make ? make({ subject: stateOf(subject), message }) : ofValue({ subject, message });
}

/** @param {() => unknown} subject @param {Options} [options] */
expect.poll = (subject, options) => ofPolled({ ...only(options, 'timeout message intervals'), subject });
