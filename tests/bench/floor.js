// What the browser itself needs for a step: its input, a frame, and one read, over a direct pipe with no checks at all.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const FLAGS = `--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --no-sandbox
  --disable-component-update --disable-sync --window-size=1280,863 --remote-debugging-pipe`.split(/\s+/);
const AFTER_FRAME = 'new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)))';

export class Floor {
  name = 'the browser alone';
  rows = /beacon|Typing|Navigating|Adding/;
  #profile = mkdtempSync(join(tmpdir(), 'mcp-bench-'));
  /** By a command's id, or an event's name. */
  #waiting = new Map();
  #lastId = 0;

  constructor(chromium) {
    this.chromium = chromium;
  }

  async prepare() {
    const stdio = ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'];
    this.browser = spawn(this.chromium, [`--user-data-dir=${this.#profile}`, ...FLAGS], { stdio, detached: true });
    for (const pipe of this.browser.stdio.slice(3)) pipe.on('error', () => {}); // It is killed at the end.
    let unread = '';
    this.browser.stdio[4].setEncoding('utf8').on('data', data => {
      const texts = (unread + data).split('\0');
      unread = texts.pop();
      for (const { id, method, result } of texts.map(text => JSON.parse(text))) this.#waiting.get(id ?? method)?.(result);
    });
  }

  async connect() {
    const { targetId } = await this.#send('Target.createTarget', { url: 'about:blank' });
    ({ sessionId: this.sessionId } = await this.#send('Target.attachToTarget', { targetId, flatten: true }));
    await this.#send('Page.enable');
  }

  #next = key => new Promise(resolve => this.#waiting.set(key, resolve));

  #send(method, params) {
    this.browser.stdio[3].write(`${JSON.stringify({ id: ++this.#lastId, method, params, sessionId: this.sessionId })}\0`);
    return this.#next(this.#lastId);
  }

  async #evaluate(expression) {
    return (await this.#send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true })).result.value;
  }

  #look = () => this.#evaluate(`${AFTER_FRAME}.then(() => document.body.innerHTML)`);

  ref = (_, name) => `document.querySelector('${{ Count: 'button', 'What needs': '#entry' }[name] ?? `[aria-label="${name}"]`}')`;

  async navigate(url) {
    await Promise.all([this.#next('Page.loadEventFired'), this.#send('Page.navigate', { url })]);
    return this.#look();
  }

  async click(element) {
    const at = await this.#evaluate(`(({ x, y }) => ({ x: x + 5, y: y + 5 }))(${element}.getBoundingClientRect())`);
    const press = { ...at, button: 'left', clickCount: 1 };
    const events = [
      { type: 'mouseMoved', ...at },
      { type: 'mousePressed', ...press },
      { type: 'mouseReleased', ...press },
    ];
    await Promise.all(events.map(event => this.#send('Input.dispatchMouseEvent', event)));
    return this.#look();
  }

  async type(element, text, enter) {
    await this.#evaluate(`${element}.focus(), ${element}.select()`);
    await this.#send('Input.insertText', { text });
    if (enter) await Promise.all(['keyDown', 'keyUp'].map(type => this.#send('Input.dispatchKeyEvent', { type, key: 'Enter' })));
    return this.#look();
  }

  submit = (element, text) => this.type(element, text, true);

  async dispose() {
    process.kill(-this.browser.pid, 'SIGKILL');
    await once(this.browser, 'exit');
    rmSync(this.#profile, { recursive: true, force: true, maxRetries: 5 });
  }
}
