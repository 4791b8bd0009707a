// Notes the requests that the page's scripts make, so that an action can wait for those that it set off.

const KEPT = 200;

/** @typedef {{id: number, method?: string, url?: string, ended?: true}} Note */

/** @type {Note[]} */
let notes = [];
let lastId = 0;

/** Returns the function that ends it. @param {unknown} method @param {unknown} address */
function begin(method, address) {
  if (notes.length >= KEPT) return () => {};
  const id = ++lastId;
  notes.push({ id, method: String(method).toUpperCase(), url: URL.parse(String(address), document.baseURI)?.href ?? '' });
  return () => void notes.push({ id, ended: true });
}

export function watchRequests() {
  const { apply } = Reflect;
  window.fetch = new Proxy(fetch, {
    apply(send, self, args) {
      const [resource, options] = args;
      const end = begin(options?.method ?? resource?.method ?? 'GET', resource?.url ?? resource);
      return Promise.resolve(apply(send, self, args)).finally(end);
    },
  });
  /** @type {WeakMap<XMLHttpRequest, unknown[]>} */
  const opened = new WeakMap();
  const { prototype } = XMLHttpRequest;
  prototype.open = new Proxy(prototype.open, {
    apply(open, request, args) {
      opened.set(request, args);
      return apply(open, request, args);
    },
  });
  prototype.send = new Proxy(prototype.send, {
    apply(send, request, args) {
      const [method, address] = opened.get(request) ?? [];
      if (method) request.addEventListener('loadend', begin(method, address), { once: true });
      return apply(send, request, args);
    },
  });
}

export function takeRequests() {
  const taken = notes;
  notes = [];
  return taken;
}
