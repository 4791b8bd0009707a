// aria-owns moves an element to another place in the tree.
import { flatParent, referencedBy } from './dom.js';

/** @type {Map<Element, Element[]>} */
export const ownedBy = new Map();
/** @type {Map<Element, Element>} */
export const ownerOf = new Map();

export function forgetOwners() {
  ownedBy.clear();
  ownerOf.clear();
}

/** @param {Document | ShadowRoot} root */
export function findOwners(root) {
  for (const owner of root.querySelectorAll('[aria-owns]')) {
    if (!owner.checkVisibility() || owner.closest('[aria-hidden=true]')) continue;
    const targets = referencedBy(owner, 'aria-owns').filter(target => !ownerOf.has(target) && !encloses(target, owner));
    for (const target of targets) ownerOf.set(target, owner);
    ownedBy.set(owner, targets);
  }
}

/** @param {Element} outer @param {Element} inner */
function encloses(outer, inner) {
  for (let at = /** @type {Element | null} */ (inner); at; at = ownerOf.get(at) ?? flatParent(at)) if (at === outer) return true;
  return false;
}
