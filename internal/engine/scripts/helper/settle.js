// Waits for the timers, animations and DOM changes that an action set off in this frame.
import { changes, isRestless } from './changes.js';
import { focusedElement, nextFrame } from './dom.js';

const SLICES_MS = 50;

/** @typedef {{countBefore: number, drawn: Promise<void>}} Frame */

/** @returns {Frame} */
const comingFrame = () => ({ countBefore: changes.count, drawn: nextFrame() });

/** The frame after the input event that is being dispatched. What its listeners change at once is no sign that more will follow. */
function frameAfterEvent() {
  const frame = comingFrame();
  let counted = false;
  const count = () => {
    if (!counted) frame.countBefore = changes.count;
    counted = true;
  };
  requestAnimationFrame(count);
  setTimeout(count);
  return frame;
}

/**
 * @type {{channel: string, quietMs: number, restless: boolean, animations: Set<Animation>, timers?: PromiseWithResolvers<void>,
 * download?: boolean, afterInput?: Frame, stop: AbortController} | undefined}
 */
let action;

/** @type {Element | null} */
let keyed = null;

/** The element whose caret or selection the agent placed on purpose, with keys, a double or triple click, or by words. */
export const lastKeyed = () => keyed;

/** @type {WeakRef<Element> | undefined} */
let pointed;

/** The element that the agent last put the pointer on. */
export const lastPointed = () => (pointed?.deref()?.isConnected && pointed.deref()) || null;

export function noteCaretPlaced() {
  keyed = focusedElement();
}

/** Whether timers that the action set off have yet to run. */
export const hasTimers = () => action?.timers !== undefined;

/** Lets the page's due tasks run, and the action's timers if they end in time. @param {number} limitMs */
export async function afterTimers(limitMs) {
  await new Promise(resolve => setTimeout(resolve));
  if (action?.timers) await Promise.race([action.timers.promise, new Promise(resolve => setTimeout(resolve, limitMs))]);
}

/** Called just before the input. `channel` names the events shared with timers.js. @param {string} channel @param {number} quietMs */
export function watch(channel, quietMs) {
  unwatch();
  /** @type {NonNullable<typeof action>} */
  const current = {
    channel,
    quietMs,
    restless: isRestless(),
    animations: new Set(document.getAnimations()),
    stop: new AbortController(),
  };
  action = current;
  const { signal } = current.stop;
  addEventListener(
    `${channel}:busy`,
    () => {
      current.timers ??= Promise.withResolvers();
    },
    { signal },
  );
  addEventListener(
    `${channel}:idle`,
    () => {
      current.timers?.resolve();
      current.timers = undefined;
    },
    { signal },
  );
  // The frame after the input may pass while the relay checks that it arrived, and then counts.
  /** @param {Event} event */
  const noteInput = event => {
    if (event.isTrusted) current.afterInput = frameAfterEvent();
    else if (event.type === 'input') current.afterInput = undefined;
  };
  for (const type of ['input', 'keyup', 'click']) addEventListener(type, noteInput, { capture: true, signal });
  // More input follows, whose last event may be none of those.
  for (const type of ['keydown', 'pointerdown', 'pointermove', 'wheel'])
    addEventListener(type, event => event.isTrusted && delete current.afterInput, { capture: true, passive: true, signal });
  /** @param {Event} event */
  const noteKeys = event => {
    if (event.isTrusted) keyed = event instanceof MouseEvent && event.detail < 2 ? null : focusedElement();
  };
  for (const type of ['keydown', 'click']) addEventListener(type, noteKeys, { capture: true, signal });
  /** @param {Event} event */
  const notePointer = event => {
    pointed = new WeakRef(/** @type {Element} */ (event.composedPath()[0]));
  };
  addEventListener('pointermove', notePointer, { capture: true, signal });
  // A link with a download attribute shows up nowhere else until its response arrives.
  window.navigation?.addEventListener?.(
    'navigate',
    event => {
      current.download ||= event.downloadRequest !== null;
    },
    { signal },
  );
  dispatchEvent(new CustomEvent(`${channel}:watch`, { detail: quietMs }));
}

export function unwatch() {
  if (!action) return;
  action.stop.abort();
  dispatchEvent(new CustomEvent(`${action.channel}:watch`, { detail: 0 }));
  action = undefined;
}

/** @param {number} limitMs */
export async function settle(limitMs) {
  await comeToRest(limitMs);
  return { download: Boolean(action?.download) };
}

/** A framework may render in slices, which change nothing until the last. A task of the lowest priority comes after them all. */
const afterDueTasks = () =>
  new Promise(resolve => {
    setTimeout(resolve, globalThis.scheduler ? SLICES_MS : 0);
    globalThis.scheduler?.postTask(() => resolve(undefined), { priority: 'background' });
  });

/** @param {number} limitMs */
async function comeToRest(limitMs) {
  const current = action;
  const started = performance.now();
  const limit = new Promise(resolve => setTimeout(resolve, limitMs));
  let busyAt = started;
  while (performance.now() - started < limitMs) {
    const frame = current?.afterInput ?? comingFrame();
    await frame.drawn;
    if (!current) return;
    current.afterInput = undefined;
    await afterDueTasks();
    const pending = [
      ...(current.timers ? [current.timers.promise] : []),
      ...newAnimations(current).map(({ finished }) => finished),
    ];
    if (pending.length) {
      await Promise.race([Promise.allSettled(pending), limit]);
      busyAt = performance.now();
    } else if (changes.count === frame.countBefore) {
      changes.quietAt = performance.now();
      return;
    } else if (current.restless || performance.now() - busyAt > current.quietMs) return;
  }
}

/**
 * Animations that will end soon and can change what is on show; a button's colour fading is not one.
 * @param {NonNullable<typeof action>} current
 */
function newAnimations({ animations, quietMs }) {
  return document.getAnimations().filter(animation => {
    const { endTime = Infinity } = animation.effect?.getComputedTiming() ?? {};
    const cosmetic =
      animation instanceof CSSTransition &&
      /color|shadow|outline|background|fill|stroke|filter/.test(animation.transitionProperty);
    return !animations.has(animation) && animation.playState === 'running' && !cosmetic && Number(endTime) <= 2 * quietMs;
  });
}
