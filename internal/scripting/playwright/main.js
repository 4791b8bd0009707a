// What the relay's side calls: running the script, and handing it answers, news, requests and timers.
import { fail, ownErrors, post, takeAnswer } from './channel.js';
import { installGlobals } from './globals.js';
import { addTab, takeNews, takeTabs } from './news.js';
import { measure, settings } from './page.js';
import { resume } from './pausing.js';
import { judge } from './routes.js';
import { learnSecrets } from './secrets.js';
import { context, tabs } from './tabs.js';
import { fire } from './timers.js';

/** @typedef {import('./channel.js').Options} Options */

/** Compiles a module for --init-page, whose default export takes { page }. @param {string} code */
function compileModule(code) {
  const body = code.replace(/^import type .*/gm, '').replace(/^export default /m, 'module.exports = ');
  const module = { exports: /** @type {any} */ ({}) };
  native.compile(`(module, exports) => {${body}\n}`)(module, module.exports);
  const setUp = module.exports.default ?? module.exports;
  if (typeof setUp !== 'function') throw new Error('The module must have a default export, such as async ({ page }) => { … }');
  return async (/** @type {unknown} */ page) => {
    await setUp({ page });
    const isLasting = (/** @type {import('./tabs.js').Scope} */ { routes, preloads, listeners, headers }) =>
      routes.length + preloads.size + listeners.size + Object.keys(headers).length > 0;
    if ([context, ...tabs.values()].some(isLasting))
      throw new Error('Its routes, listeners and init scripts would end with it; use --init-script, or browser_route');
  };
}

/** @param {Options} program As runner.go has it. */
async function run({ code, args = {}, tab: name, secrets, mayPause, initPage }) {
  installGlobals();
  learnSecrets(secrets ?? [], args);
  settings.mayPause = mayPause;
  const main = initPage ? compileModule(code) : native.compile(`(${code.replace(/[;\s]+$/, '')}\n)`);
  if (typeof main !== 'function') throw new Error('The code must be a function, such as async (page) => { … }');
  const tab = addTab(name, '');
  await measure(tab);
  try {
    const result = JSON.stringify(await main(tab.object, args), (_, value) =>
      typeof value === 'bigint' ? String(value) : value,
    );
    native.send(result === undefined ? '{"type":"done"}' : `{"type":"done","value":${result}}`);
  } catch (error) {
    fail(error, !ownErrors.has(Object(error)));
  }
}

/** @type {Record<string, (value: any) => unknown>} */
const receivers = {
  run: program => run(program).catch(fail),
  request: paused => judge(paused).then(value => post({ type: 'verdict', id: paused.ID, value }), fail),
  tabs: takeTabs,
  news: takeNews,
  resume,
};

/** @param {string} line */
export function receive(line) {
  const message = JSON.parse(line);
  if (message.type === 'answer') takeAnswer(message);
  else receivers[message.type](message.value);
}

export const fireTimer = fire;
