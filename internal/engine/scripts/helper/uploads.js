// Files for a file input or a drop.
import { Obstacle, sketch } from './dom.js';
import { announce, fieldOf } from './fields.js';
import { handleFor } from './refs.js';
import { answerPicker } from './surfaces.js';

/** @type {Uint8Array<ArrayBuffer>[][]} */
let incoming = [];

/**
 * Takes a piece of a file. Files are built here because the browser may not be allowed to read them.
 * @param {number} index
 * @param {string} base64
 * @param {boolean} first
 */
export function receiveChunk(index, base64, first) {
  if (first) incoming = [];
  incoming[index] ??= [];
  incoming[index].push(Uint8Array.fromBase64(base64));
}

/** @typedef {{name: string, type: string, lastModified: number}} FileInfo */

/** @param {FileInfo[]} files */
function transferOf(files) {
  const transfer = new DataTransfer();
  for (const [index, { name, ...options }] of files.entries()) transfer.items.add(new File(incoming[index] ?? [], name, options));
  incoming = [];
  return transfer;
}

/** @param {Element} element @param {FileInfo[]} files */
export function setFiles(element, files) {
  const input = fieldOf(element);
  if (!(input instanceof HTMLInputElement) || input.type !== 'file') throw new Obstacle(`${sketch(element)} is not a file input`);
  if (input.disabled) throw new Obstacle('the file input is disabled');
  if (files.length > 1 && !input.multiple) throw new Obstacle('the file input takes one file only');
  input.files = transferOf(files).files;
  announce(input);
}

/** @param {Element} element @param {import('./frames.js').Point} point @param {FileInfo[]} files @param {Record<string, string>} data */
export function dropOn(element, { x, y }, files, data) {
  if (element.matches('input[type=file]')) return setFiles(element, files);
  const dataTransfer = transferOf(files);
  for (const [type, text] of Object.entries(data)) dataTransfer.setData(type, text);
  /** @param {string} type */
  const accepted = type =>
    !element.dispatchEvent(
      new DragEvent(type, { dataTransfer, clientX: x, clientY: y, bubbles: true, cancelable: true, composed: true }),
    );
  accepted('dragenter');
  if (accepted('dragover')) return void accepted('drop');
  accepted('dragleave');
  throw new Obstacle('it does not accept drops; target the drop zone itself');
}

/**
 * The file input that opened a chooser. It is held strongly, because pages often never add it to the document.
 * @type {Element | undefined}
 */
let chooserInput;

/** @param {Element} [input] There is none behind showOpenFilePicker. */
export function holdChooser(input) {
  chooserInput = input;
}

export const describeChooser = () => ({
  element: chooserInput?.isConnected ? handleFor(chooserInput) : 0,
  multiple: chooserInput?.hasAttribute('multiple') ?? true,
});

/** @param {FileInfo[]} files */
export function answerChooser(files) {
  if (!chooserInput) return answerPicker(transferOf(files));
  if (files.length) setFiles(chooserInput, files);
  else chooserInput.dispatchEvent(new Event('cancel', { bubbles: true }));
  chooserInput = undefined;
}
