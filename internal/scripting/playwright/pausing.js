// page.pause(), and going on from it a step or a few lines at a time.
import { post } from './channel.js';

/** @type {{step?: boolean, line?: number}} */
let until = {};
/** The line at which the next step is to stop. */
let due = 0;
/** @type {Promise<void> | undefined} */
let paused;
let goOn = () => {};

/** @param {number} line */
export function pause(line) {
  if (!paused) post({ type: 'pause', id: line });
  [until, due] = [{}, 0];
  paused ??= new Promise(resolve => (goOn = resolve));
  return paused;
}

/** @param {typeof until} next */
export function resume(next) {
  [until, paused] = [next, undefined];
  goOn();
}

/** Called as the script enters any method. */
export function noteCall() {
  const line = until.step || until.line ? native.line() : 0;
  if (line && (until.step || line === until.line)) due = line;
}

/** What a step must wait for, if anything. */
export const holdUp = () => (due ? pause(due) : paused);
