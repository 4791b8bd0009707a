// The objects that scripts get, which refuse by name what they lack.
import { checkOptions } from './options.js';

/** Makes a missing method or option fail by its name. @template {object} T @param {string} kind @param {T} object @returns {T} */
export function strict(kind, object) {
  return new Proxy(object, {
    get(target, name, self) {
      const member = Reflect.get(target, name, self);
      if (typeof name === 'symbol' || name === 'then' || name === 'toJSON') return member;
      if (!(name in target)) throw new Error(`${kind}.${name} is not supported by mcp-extension; docs/scripts.md lists what is`);
      if (typeof member !== 'function' || !Object.hasOwn(target, name)) return member;
      return (/** @type {unknown[]} */ ...args) => {
        checkOptions(kind, name, member, args);
        return Reflect.apply(member, target, args);
      };
    },
  });
}
