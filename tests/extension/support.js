import { readFileSync } from 'node:fs';

export const readSource = path => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
export const fixture = name => JSON.parse(readSource(`protocol/testdata/${name}.json`));

/** Installs as much of `chrome` as sessions need. It starts with one tab of the user's, whose id is 1. */
export function fakeBrowser() {
  const tabs = new Map([[1, { id: 1, url: 'https://mail.test/', title: 'Inbox', active: true, windowId: 1, width: 800 }]]);
  const browser = { tabs, attached: new Set(), commands: [] };
  const done = async () => {};
  const storage = { get: async () => ({}), set: done };
  Object.defineProperty(globalThis, 'navigator', { value: { userAgent: 'Headless', userAgentData: { brands: [] } } });
  globalThis.chrome = {
    action: { setBadgeText: done },
    debugger: {
      attach: async ({ tabId }) => browser.attached.add(tabId),
      detach: async ({ tabId }) => browser.attached.delete(tabId),
      sendCommand: async ({ tabId }, method) => void browser.commands.push(`${tabId} ${method}`),
    },
    runtime: { getManifest: () => ({ version: '0' }), getURL: path => `chrome-extension://id/${path}` },
    storage: { local: storage, session: storage },
    tabs: {
      create: async options => tabs.set(tabs.size + 1, { id: tabs.size + 1, title: '', width: 800, ...options }).get(tabs.size),
      get: async id => tabs.get(id),
      ungroup: done,
    },
    windows: { get: async () => ({ state: 'normal' }), getAll: async () => [{ id: 1 }] },
  };
  return browser;
}
