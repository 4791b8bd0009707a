// The red frame and the words by which a tab shows that it is recording.
import { ownElements } from '../helper/dom.js';

const FRAME = `position: fixed; inset: 0; width: auto; height: auto; margin: 0; padding: 0; overflow: hidden;
  border: 4px solid #c5221f; background: none; pointer-events: none; text-align: center`;
const LABEL = `display: inline-block; vertical-align: top; padding: 2px 14px 6px; border-radius: 0 0 8px 8px;
  background: #c5221f; color: #fff; font: 600 14px/20px system-ui, sans-serif`;

/** @type {{host: HTMLElement, frame: HTMLElement} | undefined} */
let sign;

function makeSign() {
  const [host, frame, label] = ['mcp-recording', 'div', 'span'].map(tag => document.createElement(tag));
  host.style.cssText = 'all: initial !important; display: contents !important';
  Object.assign(frame, { popover: 'manual', role: 'status' });
  frame.style.cssText = FRAME;
  label.style.cssText = LABEL;
  label.textContent = '● Recording your steps for the agent';
  frame.append(label);
  host.attachShadow({ mode: 'closed' }).append(frame); // The page's styles, as for a backdrop, do not reach in.
  ownElements.add(host);
  return { host, frame };
}

/** Shows the sign, or puts it back above whatever the page has done since. */
export function showSign() {
  if (window !== top || !(document.body instanceof HTMLElement)) return;
  sign ??= makeSign();
  if (!sign.host.isConnected) document.documentElement.append(sign.host);
  if (document.querySelector(':modal')) sign.frame.togglePopover(false);
  sign.frame.togglePopover(true);
}

export const hideSign = () => sign?.host.remove();
