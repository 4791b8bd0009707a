// What the relay's side calls: running the script, and handing it answers, requests and timers.
import { fail, post, takeAnswer } from './channel.js';
import { poll } from './events.js';
import { installGlobals, timers } from './globals.js';
import { makePage } from './page.js';
import { handleRequest } from './routes.js';

/** @param {{code: string, args?: object}} program */
async function run({ code, args = {} }) {
  installGlobals();
  const main = new Function(`return (${code.replace(/[;\s]+$/, '')}\n)`)();
  if (typeof main !== 'function') throw new Error('The code must be a function, such as async (page) => { … }');
  await poll();
  const result = await main(makePage(), args);
  post({ type: 'done', value: result });
}

/** @param {string} line */
export function receive(line) {
  const message = JSON.parse(line);
  const { type, id, value } = message;
  if (type === 'run') run(value).catch(fail);
  else if (type === 'request') handleRequest(value).then(verdict => post({ type: 'verdict', id, value: verdict }), fail);
  else takeAnswer(message);
}

/** @param {number} id */
export const fireTimer = id => timers.get(id)?.();
