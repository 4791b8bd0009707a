// What has been in this document's password fields, whoever put it there, so that the relay can keep it out of replies.
import { shadowRoots } from './changes.js';
import { isPassword } from './roles.js';

const MAX_REMEMBERED = 50;

/** A page may empty or remove a field, and send what it held later. @type {Map<HTMLInputElement, string>} */
const lastValues = new Map();
/** @type {{ name: string, value: string }[]} */
let held = [];

/** @param {EventTarget | undefined} field */
function remember(field) {
  if (!(field instanceof HTMLInputElement) || !isPassword(field)) return;
  if (lastValues.has(field) || lastValues.size < MAX_REMEMBERED)
    lastValues.set(field, field.value || (lastValues.get(field) ?? ''));
}

addEventListener('input', event => remember(event.composedPath()[0]), { capture: true, passive: true });

/** Each password field's name and latest value. Those that have left the page are told of once. */
export function takePasswords() {
  for (const root of [document, ...shadowRoots()]) for (const input of root.querySelectorAll('input')) remember(input);
  const passwords = [...held.splice(0), ...[...lastValues].map(([{ name }, value]) => ({ name, value }))];
  lastValues.clear();
  return passwords;
}

/** Keeps the present values for the next take, though their fields are written over before it. */
export function holdPasswords() {
  held = takePasswords();
}
