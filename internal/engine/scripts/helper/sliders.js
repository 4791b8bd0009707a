// A slider that the page draws is set with its arrow keys.
import { nextFrame, Obstacle } from './dom.js';

const MAX_PRESSES = 2000;

/** @param {Element} element */
export const isDrawnSlider = element => element.matches('[role=slider]:not(input)');

/** @param {Element} slider @param {string} text @returns {import('./typing.js').Method} */
export async function* intoSlider(slider, text) {
  /** @param {string} name @param {number} otherwise */
  const number = (name, otherwise) => Number(slider.getAttribute(`aria-value${name}`) ?? otherwise);
  const [wanted, least, most] = [Number(text.trim() || Number.NaN), number('min', -Infinity), number('max', Infinity)];
  if (!(wanted >= least && wanted <= most))
    throw new Obstacle(`it is a slider; the value must be a number from ${least} to ${most}`);
  const now = () => number('now', Number.NaN);
  const start = now();
  if (Number.isNaN(start)) throw new Obstacle('it is a slider that does not tell its value; drag it');
  const arrived = () => Math.abs(now() - wanted) < 1e-9;

  /** How far the right arrow moves it: to the left in a right-to-left page, and not at all from the end. */
  let step = 0;
  for (const direction of wanted > start ? [1, -1] : [-1, 1]) {
    if (step || arrived()) break;
    yield direction > 0 ? 'caretRight' : 'caretLeft';
    await nextFrame();
    step = (now() - start) / direction;
  }
  // Steps need not be even, so it looks again after each run.
  for (let pressesLeft = MAX_PRESSES, runs = 0; step && runs < 8; runs++) {
    const presses = Math.round((wanted - now()) / step);
    pressesLeft -= Math.abs(presses);
    if (!presses || pressesLeft < 0) break;
    const from = now();
    yield { send: presses > 0 ? 'caretRight' : 'caretLeft', times: Math.abs(presses) };
    await nextFrame();
    step = (now() - from) / presses;
  }
  return () => (arrived() ? { outcome: 'exact' } : { outcome: now() === start ? 'rejected' : 'differs', holds: String(now()) });
}
