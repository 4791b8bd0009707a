// The options that each method honours. Any other is refused by its name, before anything is done.

/** Playwright itself no longer does anything with noWaitAfter. */
const WAITING = 'timeout noWaitAfter';
const AIMING = `${WAITING} force position trial`;
const PRESSING = `${AIMING} button delay modifiers`;
const LOADING = 'timeout waitUntil';
const CAPTURING = 'path type quality scale timeout';

/**
 * Each method's number of plain arguments, and the options that may follow them.
 * @type {Record<string, Record<string, [number, string]>>}
 */
const SIGNATURES = {
  locator: {
    ariaSnapshot: [0, 'timeout'],
    blur: [0, 'timeout'],
    boundingBox: [0, 'timeout'],
    check: [0, AIMING],
    clear: [0, `${WAITING} force`],
    click: [0, `${PRESSING} clickCount`],
    dblclick: [0, PRESSING],
    dispatchEvent: [2, 'timeout'],
    dragTo: [1, `${WAITING} force sourcePosition targetPosition trial`],
    evaluate: [2, 'timeout'],
    evaluateAll: [2, ''],
    fill: [1, `${WAITING} force`],
    focus: [0, 'timeout'],
    getAttribute: [1, 'timeout'],
    hover: [0, `${AIMING} modifiers`],
    innerHTML: [0, 'timeout'],
    innerText: [0, 'timeout'],
    inputValue: [0, 'timeout'],
    isChecked: [0, 'timeout'],
    isDisabled: [0, 'timeout'],
    isEditable: [0, 'timeout'],
    isEnabled: [0, 'timeout'],
    isHidden: [0, 'timeout'], // As in Playwright, these two answer at once.
    isVisible: [0, 'timeout'],
    press: [1, `${WAITING} delay`],
    pressSequentially: [1, `${WAITING} delay`],
    screenshot: [0, CAPTURING],
    scrollIntoViewIfNeeded: [0, 'timeout'],
    selectOption: [1, `${WAITING} force`],
    setChecked: [1, AIMING],
    setInputFiles: [1, WAITING],
    textContent: [0, 'timeout'],
    type: [1, `${WAITING} delay`],
    uncheck: [0, AIMING],
    waitFor: [0, 'state timeout'],
  },
  page: {
    $: [1, 'strict'],
    $$eval: [3, ''],
    $eval: [3, 'strict'],
    ariaSnapshot: [0, 'timeout'],
    dragAndDrop: [2, `${WAITING} force sourcePosition strict targetPosition trial`],
    emulateMedia: [0, 'colorScheme contrast forcedColors media reducedMotion'],
    evaluate: [2, ''],
    goBack: [0, LOADING],
    goForward: [0, LOADING],
    goto: [1, LOADING],
    reload: [0, LOADING],
    route: [2, 'times'],
    screenshot: [0, `${CAPTURING} clip fullPage`],
    setContent: [1, LOADING],
    setViewportSize: [0, 'width height'],
    unrouteAll: [0, ''],
    waitForEvent: [1, 'predicate timeout'],
    waitForFunction: [2, 'polling timeout'],
    waitForLoadState: [1, 'timeout'],
    waitForNavigation: [0, `${LOADING} url`],
    waitForRequest: [1, 'timeout'],
    waitForResponse: [1, 'timeout'],
    waitForSelector: [1, 'state strict timeout'],
    waitForURL: [1, LOADING],
  },
  keyboard: { press: [1, 'delay'], type: [1, 'delay'] },
  mouse: {
    click: [2, 'button clickCount delay'],
    dblclick: [2, 'button delay'],
    down: [0, 'button'],
    move: [2, 'steps'],
    up: [0, 'button'],
  },
  context: { clearCookies: [0, 'name domain path'], route: [2, 'times'] },
  route: {
    continue: [0, 'headers method postData'],
    fallback: [0, 'headers method postData'],
    fulfill: [0, 'status headers contentType body json'],
  },
  fileChooser: { setFiles: [1, WAITING] },
};

/** The values that an option may take, where there are few. @type {Record<string, unknown[]>} */
const CHOICES = {
  button: ['left', 'right', 'middle'],
  errorCode:
    `aborted accessdenied addressunreachable blockedbyclient blockedbyresponse connectionaborted connectionclosed connectionfailed
    connectionrefused connectionreset internetdisconnected namenotresolved timedout failed`.split(/\s+/),
  scale: ['css', 'device'],
  state: ['attached', 'detached', 'visible', 'hidden'],
  type: ['png', 'jpeg', 'webp'],
  waitUntil: ['commit', 'domcontentloaded', 'load', 'networkidle'],
};

/** Says where a locator's method has its options. @param {string} method */
export const optionsIndex = method => SIGNATURES.locator[method][0];

/** @param {string} owner @param {Record<string, unknown>} given @param {string} known */
export function checkNames(owner, given, known) {
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined) continue;
    if (!known.split(' ').includes(name))
      throw new Error(
        `${owner}: the option "${name}" is not supported by mcp-extension; it takes ${known.replaceAll(' ', ', ') || 'none'}`,
      );
    if (CHOICES[name]?.includes(value) === false) throw new Error(`${owner}: ${name} must be one of ${CHOICES[name].join(', ')}`);
  }
}

/**
 * A method that is not listed takes the arguments that it declares, and no options.
 * @param {string} kind
 * @param {string} name
 * @param {Function} method
 * @param {unknown[]} args
 */
export function checkOptions(kind, name, method, args) {
  const listed = SIGNATURES[kind === 'frame' ? 'page' : kind];
  const [count, known] = listed && Object.hasOwn(listed, name) ? listed[name] : [method.length, ''];
  if (count === Infinity) return;
  for (const [index, extra] of args.slice(count).entries())
    if (typeof extra === 'object' && extra !== null) checkNames(`${kind}.${name}`, { ...extra }, index ? '' : known);
}

/** Marks a method that hands its arguments to another, which checks them. @template {Function} F @param {F} method */
export const forwarding = method => Object.defineProperty(method, 'length', { value: Infinity });
