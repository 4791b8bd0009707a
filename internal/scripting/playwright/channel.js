// The line to the relay, over which a script asks for its steps.

/** @typedef {Record<string, any>} Options */

/** @type {Map<number, {resolve: (value: any) => void, reject: (error: unknown) => void}>} */
const waiting = new Map();
let lastStep = 0;
/** The library's own errors: what each says, before the name of a method is put in front. @type {WeakMap<object, string>} */
export const ownErrors = new WeakMap();

/** @param {Options} message */
export const post = message => native.send(JSON.stringify(message));

/** @param {unknown} error @param {boolean} [thrown] By the script itself. */
export const fail = (error, thrown) =>
  post({ type: 'done', name: thrown ? 'thrown' : '', error: String(error) || 'The script threw.' });

/** @param {string} message @param {string} [kind] One of the names in runner.go. @returns {Error & {kind?: string}} */
export function failure(message, kind) {
  const error = Object.assign(new Error(message), kind === 'TimeoutError' && { name: kind });
  ownErrors.set(error, message);
  return Object.defineProperty(error, 'kind', { value: kind });
}

/** @param {unknown} error */
export const kindOfError = error => /** @type {{kind?: string} | undefined} */ (error)?.kind;

/** @param {string} name @param {Options} value @param {AbortSignal} [signal] @returns {Promise<any>} */
export function send(name, value, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const id = ++lastStep;
    waiting.set(id, { resolve, reject: error => reject(signal?.aborted ? signal.reason : error) });
    post({ type: 'step', id, name, value });
    signal?.addEventListener('abort', () => post({ type: 'cancel', id }));
  });
}

/** Scripts look for Playwright's words in errors. @param {string} error @param {string} [kind] */
function openingFor(error, kind) {
  if (kind === 'Ambiguous') return 'strict mode violation: ';
  return kind === 'TimeoutError' ? `Timeout ${/(\d+) ms\)?(\.[^)]*)?$/.exec(error)?.[1].concat('ms ') ?? ''}exceeded: ` : '';
}

/** @param {Options} answer */
export function takeAnswer({ id, value, error, name }) {
  const step = waiting.get(id);
  waiting.delete(id);
  if (error) step?.reject(failure(openingFor(error, name) + error, name));
  else step?.resolve(value);
}
