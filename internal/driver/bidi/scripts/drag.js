// Firefox starts an HTML drag for BiDi's pointer, but never carries it on. So its dragstart is taken over, and the rest is acted out.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{data: Record<string, string>, allowed: DataTransfer['effectAllowed']}} Cargo What a drag carries between frames.
 */

/** @type {EventTarget | undefined} */
let source;
/** @type {DataTransfer | undefined} */
let transfer;
/** @type {Element | null} */
let hovered = null;
let accepted = false;

/** Reports whether the page cancelled the event. @param {EventTarget | null | undefined} target @param {string} type @param {Point} at */
function fire(target, type, { x, y }) {
  const cancelable = type !== 'dragleave' && type !== 'dragend';
  const place = { clientX: x, clientY: y, screenX: x, screenY: y, view: window };
  const event = new DragEvent(type, { ...place, dataTransfer: transfer, bubbles: true, composed: true, cancelable });
  return target?.dispatchEvent(event) === false;
}

/** @param {DataTransfer} from @returns {Cargo} */
const cargoOf = from => ({
  data: Object.fromEntries(Array.from(from.types, type => [type, from.getData(type)])),
  allowed: from.effectAllowed,
});

/** @param {Cargo} cargo */
function transferOf({ data, allowed }) {
  const made = new DataTransfer();
  for (const [type, text] of Object.entries(data)) if (text) made.setData(type, text);
  made.effectAllowed = allowed;
  return made;
}

/** @param {DragEvent} event */
function takeOver(event) {
  if (!event.isTrusted || !event.dataTransfer) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  transfer = transferOf(cargoOf(event.dataTransfer));
  const [target] = event.composedPath();
  source = fire(target, 'dragstart', event) ? undefined : target;
}

export function watchDrag() {
  source = transfer = undefined;
  addEventListener('dragstart', takeOver, { capture: true });
}

export const startedDrag = () => (source && transfer ? cargoOf(transfer) : null);

/** @param {Point} at */
function elementAt({ x, y }) {
  let element = document.elementFromPoint(x, y);
  for (let inner = element; inner; inner = inner === element ? null : inner) {
    element = inner;
    inner = element.shadowRoot?.elementFromPoint(x, y) ?? element;
  }
  return element;
}

/** @param {Point} at @param {Cargo} cargo */
export function dragOver(at, cargo) {
  transfer ??= transferOf(cargo);
  const [left, entered] = [hovered, elementAt(at)];
  hovered = entered;
  fire(source, 'drag', at);
  if (entered !== left) {
    fire(entered, 'dragenter', at);
    fire(left, 'dragleave', at);
  }
  transfer.dropEffect = /^(all|uninitialized|.*move)$/i.test(cargo.allowed) ? 'move' : cargo.allowed === 'link' ? 'link' : 'copy';
  accepted = fire(entered, 'dragover', at) && /** @type {string} */ (transfer.dropEffect) !== 'none';
}

/** @param {Point} at */
export function dragLeave(at) {
  fire(hovered, 'dragleave', at);
  hovered = null;
  if (!source) transfer = undefined;
}

/** Returns the effect that the drop had. @param {Point} at @param {Cargo} cargo */
export function drop(at, cargo) {
  dragOver(at, cargo);
  const effect = accepted ? transfer?.dropEffect : 'none';
  if (accepted) {
    fire(hovered, 'drop', at);
    hovered = null;
  }
  dragLeave(at);
  return effect;
}

/**
 * Called before the button comes up, which after a drag the page must not hear of.
 * @param {Point} at @param {DataTransfer['dropEffect']} effect
 */
export function endDrag(at, effect) {
  removeEventListener('dragstart', takeOver, { capture: true });
  if (source && transfer) {
    transfer.dropEffect = effect;
    fire(source, 'dragend', at);
    const release = new AbortController();
    /** @param {Event} event */
    const swallow = event => {
      event.preventDefault();
      event.stopImmediatePropagation();
      setTimeout(() => release.abort());
    };
    const signal = AbortSignal.any([release.signal, AbortSignal.timeout(1000)]);
    for (const type of ['pointerup', 'mouseup', 'click']) addEventListener(type, swallow, { capture: true, signal });
  }
  source = transfer = undefined;
}
