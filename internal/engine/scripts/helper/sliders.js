// A slider is set with its arrow keys, since many pages take its value only as a key or the pointer is let go.
import { nextFrame, Obstacle } from './dom.js';
import { announce } from './fields.js';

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
  const now = () => (slider instanceof HTMLInputElement ? slider.valueAsNumber : number('now', Number.NaN));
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

/** A native one jumps to the step before, so that one key is enough. @param {HTMLInputElement} range @param {string} text */
export function intoRange(range, text) {
  const [before, wanted] = [range.valueAsNumber, Number(text.trim() || Number.NaN)];
  range.value = text.trim();
  if (range.valueAsNumber !== wanted) {
    range.valueAsNumber = before;
    const { min, max, step } = range;
    throw new Obstacle(
      `it is a range field; the value must be a number from ${min || 0} to ${max || 100}, in steps of ${step || 1}`,
    );
  }
  if (range.step !== 'any' && wanted !== before) range.stepUp(wanted > before ? -1 : 1);
  if (range.valueAsNumber !== before) announce(range);
  return intoSlider(range, text);
}
