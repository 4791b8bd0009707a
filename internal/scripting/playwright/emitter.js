// Listeners, and the events that the last action set off.
import { fail, failure } from './channel.js';

const MAX_RECENT = 2000;

/**
 * An action here waits for what it sets off, so its events come before a wait that follows it. They are kept for that wait.
 * @type {{emitter: Emitter, event: string, value: unknown}[]}
 */
export const recent = [];

/** @param {(entry: typeof recent[number]) => boolean} matches */
export function forgetRecent(matches) {
  recent.splice(0, recent.length, ...recent.filter(entry => !matches(entry)));
}

export class Emitter {
  /** @type {Map<string, {listener: Function, once: boolean}[]>} */
  listeners = new Map();

  /** @param {string} events Those that it has. */
  constructor(events) {
    this.events = events.split(/\s+/);
  }

  /** @param {string} event @param {Function} listener */
  add(event, listener, { once = false, first = false } = {}) {
    if (!this.events.includes(event))
      throw failure(`the event "${event}" is not supported by mcp-extension; these are: ${this.events.join(', ')}`);
    const others = this.listeners.get(event) ?? [];
    this.listeners.set(event, first ? [{ listener, once }, ...others] : [...others, { listener, once }]);
  }

  /** @param {string} event @param {Function} listener */
  remove(event, listener) {
    const others = this.listeners.get(event)?.filter(entry => entry.listener !== listener);
    if (others?.length) this.listeners.set(event, others);
    else this.listeners.delete(event);
  }

  /** @param {string[]} events */
  hears(...events) {
    return events.some(event => this.listeners.has(event));
  }

  /** A listener that throws ends the script. @param {string} event @param {unknown} value */
  emit(event, value) {
    if (recent.length < MAX_RECENT) recent.push({ emitter: this, event, value });
    for (const { listener, once } of this.listeners.get(event) ?? []) {
      if (once) this.remove(event, listener);
      (async () => listener(value))().catch(fail);
    }
  }
}
