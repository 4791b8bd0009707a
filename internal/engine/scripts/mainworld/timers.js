// Runs in the page's own world, the only place where its timers can be seen. The timer functions
// are wrapped only while an action is being watched; the isolated world is told when none is pending.

/** @param {string} channel @param {boolean} withRequests The browser's news of requests is out of step with the page. */
export function trackTimers(channel, withRequests) {
  // The tracker of an earlier attach is still here, and serves.
  if (!dispatchEvent(new Event(`${channel}:vacant`, { cancelable: true }))) return;
  addEventListener(`${channel}:vacant`, event => event.preventDefault());

  const FORGOTTEN_MS = 30_000;
  const TRACKED_REQUESTS = 6;
  /** How often one callback may be scheduled before it counts as a loop. Two frames in a row is a common idiom. */
  const REPEATS = { setTimeout: 2, requestAnimationFrame: 2 };
  const { apply } = Reflect;
  const source = Function.prototype.toString;
  /** @type {Record<string, any>} */
  const scope = window;
  const pending = new Set();
  const scheduled = new Map();
  /** @type {(() => void)[]} */
  let restorers = [];

  /** @param {string} id */
  const finish = id => pending.delete(id) && !pending.size && dispatchEvent(new Event(`${channel}:idle`));

  /** @param {string} name @param {(original: Function, self: unknown, args: any[]) => unknown} intercept */
  function wrap(name, intercept, owner = scope) {
    const original = owner[name];
    let active = true;
    const wrapper = new Proxy(original, {
      apply: (target, self, args) => (active ? intercept(target, self, args) : apply(target, self, args)),
    });
    owner[name] = wrapper;
    restorers.push(() => {
      active = false;
      if (owner[name] === wrapper) owner[name] = original;
    });
  }

  /** @param {keyof typeof REPEATS} start @param {string} cancel @param {number} longestMs */
  function track(start, cancel, longestMs) {
    wrap(start, (original, self, [callback, ...rest]) => {
      const delay = Number(rest[0]) || 0;
      if (typeof callback !== 'function' || delay > longestMs) return apply(original, self, [callback, ...rest]);
      if (!(window.event instanceof UIEvent)) {
        const key = `${start}${delay}${apply(source, callback, [])}`;
        scheduled.set(key, (scheduled.get(key) ?? 0) + 1);
        if (scheduled.get(key) > REPEATS[start]) return apply(original, self, [callback, ...rest]);
      }
      /** @this {unknown} @param {unknown[]} args */
      function tracked(...args) {
        try {
          return apply(callback, this, args);
        } finally {
          finish(start + id);
        }
      }
      const id = apply(original, self, [tracked, ...rest]);
      if (pending.add(start + id).size === 1) dispatchEvent(new Event(`${channel}:busy`));
      return id;
    });
    wrap(cancel, (original, self, args) => {
      finish(start + args[0]);
      return apply(original, self, args);
    });
  }

  /** An action's first requests count as timers until the page has their answers. Later ones may be a poll's. */
  function trackRequests() {
    let count = 0;
    const begin = () => {
      const id = `request${++count}`;
      if (count <= TRACKED_REQUESTS && pending.add(id).size === 1) dispatchEvent(new Event(`${channel}:busy`));
      return () => finish(id);
    };
    /** @type {Parameters<typeof wrap>[1]} */
    const awaited = (original, self, args) => apply(original, self, args).finally(begin());
    wrap('fetch', awaited);
    for (const name of ['text', 'json']) wrap(name, awaited, Response.prototype);
    wrap(
      'send',
      (original, self, args) => {
        /** @type {XMLHttpRequest} */ (self).addEventListener('loadend', begin(), { once: true });
        return apply(original, self, args);
      },
      XMLHttpRequest.prototype,
    );
  }

  function restore() {
    for (const undo of restorers) undo();
    restorers = [];
    pending.clear();
    scheduled.clear();
  }

  let forgotten = 0;
  addEventListener(`${channel}:watch`, event => {
    restore();
    clearTimeout(forgotten);
    const longestMs = /** @type {CustomEvent<number>} */ (event).detail;
    if (!longestMs) return;
    forgotten = setTimeout(restore, FORGOTTEN_MS);
    if (withRequests) trackRequests();
    track('setTimeout', 'clearTimeout', longestMs);
    track('requestAnimationFrame', 'cancelAnimationFrame', longestMs);
  });
}
