// The small client that tasks are written against. It knows the tools, and nothing of the browser behind them.
import assert from 'node:assert/strict';

/** A tool answered with an error. */
export class Refusal extends Error {}

/** A Playwright locator for the element with this role and exactly this name. */
export const role = (kind, name) => `getByRole('${kind}', { name: ${JSON.stringify(name)}, exact: true })`;

/** A Playwright locator for the element with exactly this text. */
export const text = words => `getByText(${JSON.stringify(words)}, { exact: true })`;

/**
 * The ref on the first line of a reply that has one and holds `part`.
 * @param {string} reply
 * @param {string} part
 */
export function ref(reply, part) {
  const line = reply.split('\n').find(line => line.includes(part) && line.includes('[ref='));
  assert(line, `the reply has no ref for ${part}`);
  return line.match(/\[ref=(\w+)\]/)[1];
}

/** Each method returns the text of the tool's reply, or throws a Refusal. */
export class Agent {
  /**
   * @param {import('@modelcontextprotocol/sdk/client/index.js').Client} client
   * @param {(entry: string) => void} record takes every call and reply
   */
  constructor(client, record) {
    Object.assign(this, { client, record });
  }

  /** @param {string} tool its name without `browser_` */
  async call(tool, args = {}) {
    this.record(`>>> ${tool} ${JSON.stringify(args)}`);
    const request = { name: `browser_${tool}`, arguments: args };
    const { content, isError } = await this.client.callTool(request, undefined, { timeout: 120_000 });
    const reply = content.map(part => part.text ?? `[${part.type}]`).join('\n');
    this.record(reply);
    if (isError) throw new Refusal(`${request.name} ${JSON.stringify(args)}\n${reply}`);
    return reply;
  }

  navigate = url => this.call('navigate', { url });
  snapshot = options => this.call('snapshot', options);
  find = text => this.call('find', { text });
  waitFor = text => this.call('wait_for', { text });
  click = (target, options) => this.call('click', { target, ...options });
  doubleClick = target => this.click(target, { doubleClick: true });
  drag = (startTarget, endTarget) => this.call('drag', { startTarget, endTarget });
  type = (target, text, options) => this.call('type', { target, text, ...options });
  select = (target, ...values) => this.call('select_option', { target, values });
  press = key => this.call('press_key', { key });
  command = command => this.call('tool', { command });

  /** @param {...[type: string, target: string, value: string]} fields */
  fillForm = (...fields) =>
    this.call('fill_form', { fields: fields.map(([type, target, value]) => ({ name: target, type, target, value })) });

  /**
   * Reads a value out of the page. This is for judges: a task that used it would prove nothing about the other tools.
   * @param {string} expression
   */
  async evaluate(expression) {
    const reply = await this.call('evaluate', { function: `() => JSON.parse(JSON.stringify(${expression}))` });
    return JSON.parse(reply.match(/^### Result\n(.*?)(?=\n+### |$(?!\n))/ms)[1]);
  }
}
