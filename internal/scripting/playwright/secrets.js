// Text that a script types. A secret goes by its name, and its value never comes to this process.
import { failure } from './channel.js';

class Secret {
  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }
  toString() {
    throw failure(`the secret ${this.name} can only be typed whole, as with fill()`);
  }
}

/** What process.env has. @type {Record<string, Secret>} */
export const secrets = Object.create(null);
/** The texts among the script's args. They stay as they are, even if a secret has such a name. @type {Set<string>} */
const data = new Set();

/** @param {string[]} names @param {object} args */
export function learnSecrets(names, args) {
  for (const name of names) secrets[name] = new Secret(name);
  for (const values = [args]; values.length; ) {
    const value = values.pop();
    if (typeof value === 'string') data.add(value);
    else for (const inner of Object.values(value ?? {})) values.push(inner);
  }
}

/** @param {string} name */
export function secret(name) {
  if (!secrets[name]) throw failure(`the script needs ${name} in the file of --secrets`);
  return secrets[name];
}

/** @param {unknown} text */
export function typed(text) {
  if (text instanceof Secret) return { secret: text.name };
  if (typeof text !== 'string' && typeof text !== 'number')
    throw failure(`expected a string, got ${text === null ? text : typeof text}`);
  return { text: String(text), data: data.has(String(text)) };
}
