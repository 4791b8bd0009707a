// Locators. Each is only its own source text, which the relay parses just as it does a tool's target.
import { ask } from './channel.js';
import { act, until } from './events.js';
import { checkNames, forwarding } from './options.js';
import { strict } from './strict.js';

/** @typedef {import('./channel.js').Options} Options */

const SOURCE = Symbol('source');
export const FINDERS = [
  'locator',
  'frameLocator',
  'getByRole',
  'getByText',
  'getByLabel',
  'getByPlaceholder',
  'getByAltText',
  'getByTitle',
  'getByTestId',
];

/** @param {any} value @returns {string} */
function sourceOf(value) {
  if (value instanceof RegExp) return String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const entries = () => Object.entries(value).filter(([, inner]) => inner !== undefined);
  return value[SOURCE] ?? `{${entries().map(([key, inner]) => `${JSON.stringify(key)}: ${sourceOf(inner)}`)}}`;
}

/**
 * Methods that each give a longer locator.
 * @param {string} source
 * @param {string[]} names
 * @returns {Record<string, (...args: any[]) => any>}
 */
export const extenders = (source, names) =>
  Object.fromEntries(
    names.map(name => [
      name,
      forwarding((/** @type {unknown[]} */ ...args) =>
        makeLocator(`${source}.${name}(${args.filter(arg => arg !== undefined).map(sourceOf)})`),
      ),
    ]),
  );

/** @param {string} locator @param {unknown} code @param {unknown} arg @param {Options} [more] */
export const evaluateIn = (locator, code, arg, more) => ask('evaluate', { locator, text: String(code), arg, ...more });

/** Stands in for the Buffer that Playwright returns. @param {string} locator @param {Options} [options] */
export async function screenshotOf(locator, { type, fullPage, ...options } = {}) {
  const base64 = await ask('screenshot', {
    ...options,
    locator,
    flag: fullPage,
    type: type ?? (/\.jpe?g$/i.test(options.path) ? 'jpeg' : 'png'),
  });
  return { length: Math.floor(base64.replace(/=/g, '').length * 0.75), toString: () => base64 };
}

/** @param {string} locator @returns {Options} */
export function makeLocator(locator) {
  /** @param {string} name @param {Options} [options] @param {Options} [more] */
  const run = async (name, options, more) => void (await act(name, { ...options, ...more, locator }));
  /** @param {string} code @param {Options} [options] @param {unknown} [arg] */
  const read = (code, options, arg) => evaluateIn(locator, code, arg, { timeout: options?.timeout });
  /** @param {Options} [options] */
  const inspect = options => ask('inspect', { locator, timeout: options?.timeout });
  const count = () => ask('count', { locator });
  /** @typedef {(options?: Options) => Promise<unknown>} Plain */
  /** @type {Record<string, Plain>} */
  const plain = {
    click: options => run('click', options),
    dblclick: options => run('click', options, { clickCount: 2 }),
    hover: options => run('hover', options),
    focus: options => run('focus', options),
    blur: options => read('e => e.blur()', options),
    clear: options => run('fill', options, { text: '' }),
    check: options => run('check', options, { flag: true }),
    uncheck: options => run('check', options, { flag: false }),
    scrollIntoViewIfNeeded: options => run('scroll', options),
    screenshot: options => screenshotOf(locator, options),
    ariaSnapshot: options => ask('snapshot', { ...options, locator }),
    textContent: options => read('e => e.textContent', options),
    innerText: options => read('e => e.innerText', options),
    innerHTML: options => read('e => e.innerHTML', options),
    inputValue: options => ask('value', { locator, timeout: options?.timeout }),
    isChecked: options => ask('checked', { locator, timeout: options?.timeout }),
    isEnabled: async options => (await inspect(options)).enabled,
    isDisabled: async options => !(await inspect(options)).enabled,
    isEditable: async options => (await inspect(options)).editable,
    isVisible: async () => (await count()).visible,
    isHidden: async () => !(await count()).visible,
    count: async () => (await count()).count,
    boundingBox: options => inspect(options).then(({ visible, box }) => (visible ? box : null)),
    all: async () => Array.from({ length: (await count()).count }, (_, index) => self.nth(index)),
    allTextContents: () => self.evaluateAll('all => all.map(e => e.textContent)'),
    allInnerTexts: () => self.evaluateAll('all => all.map(e => e.innerText)'),
    async waitFor({ state = 'visible', timeout } = {}) {
      await until(`${locator} to be ${state}`, { timeout }, async () => {
        const now = await count();
        return { attached: now.count, detached: !now.count, visible: now.visible, hidden: !now.visible }[
          /** @type {'visible'} */ (state)
        ];
      });
    },
  };
  /** @type {Record<string, (first: any, second?: any, third?: any) => Promise<unknown>>} */
  const withArgument = {
    fill: (text, options) => run('fill', options, { text }),
    pressSequentially: (text, options) => run('fill', options, { text, flag: true }),
    type: (text, options) => run('fill', options, { text, flag: true }),
    setChecked: (flag, options) => run('check', options, { flag }),
    dragTo: (target, options) => run('drag', options, { other: target[SOURCE] }),
    setInputFiles: (paths, options) => run('upload', options, { paths: [paths].flat() }),
    press: (text, options) => run('focus', options).then(() => run('key', options, { text })),
    getAttribute: (name, options) => read('(e, name) => e.getAttribute(name)', options, name),
    evaluate: (code, arg, options) => evaluateIn(locator, code, arg, options),
    evaluateAll: (code, arg) => evaluateIn(locator, code, arg, { flag: true }),
    dispatchEvent: (type, init, options) =>
      read(
        '(e, [type, init]) => void e.dispatchEvent(new (/click|mouse/.test(type) ? MouseEvent : Event)' +
          '(type, { bubbles: true, cancelable: true, composed: true, ...init }))',
        options,
        [type, init],
      ),
    async selectOption(values, options) {
      const wanted = [values ?? []].flat();
      for (const value of wanted) if (typeof value !== 'string') checkNames('selectOption', value, 'value label index');
      return (await act('select', { timeout: options?.timeout, locator, options: wanted })).values;
    },
  };
  /** @type {Options} */
  const self = strict('locator', {
    [SOURCE]: locator,
    toString: () => locator,
    ...extenders(locator, [...FINDERS, 'filter', 'nth', 'first', 'last', 'and', 'or', 'contentFrame']),
    ...plain,
    ...withArgument,
  });
  return self;
}
