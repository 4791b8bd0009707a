// Screenshots, snapshots and PDFs.
import { Bytes, received } from './buffer.js';
import { failure } from './channel.js';
import { evaluate, evaluateAndHold } from './evaluate.js';
import { only, stateOf, WAITING } from './kinds.js';
import { ask } from './tabs.js';
import { countOf, look } from './targets.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./tabs.js').Tab} Tab
 * @typedef {import('./targets.js').Target} Target
 */

/** A picture as text is base64, unless another encoding is asked for. */
class Picture extends Bytes {
  toString(encoding = 'base64') {
    return super.toString(encoding);
  }
}

/** Runs in the page, and gives what undoes it. @param {{style: string, still: boolean}} wanted */
function dressForPicture({ style, still }) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(style);
  document.adoptedStyleSheets.push(sheet);
  const running = still ? document.getAnimations().filter(animation => animation.playState === 'running') : [];
  const endless = running.filter(animation => animation.effect?.getComputedTiming().endTime === Infinity);
  for (const animation of running) animation[endless.includes(animation) ? 'cancel' : 'finish']();
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter(other => other !== sheet);
    for (const animation of endless) animation.play();
  };
}

/** @param {Tab} tab @param {Target | undefined} target @param {Options} [given] */
export async function screenshot(tab, target, given) {
  const known = `${WAITING} animations caret mask maskColor path quality scale style type${target ? '' : ' clip fullPage'}`;
  const { animations, caret, mask = [], maskColor = '#ff00ff', style = '', fullPage, ...options } = only(given, known);
  const type = options.type ?? /\.(jpeg|webp)$/.exec(options.path?.toLowerCase().replace(/jpg$/, 'jpeg'))?.[1] ?? 'png';
  if (!['png', 'jpeg', 'webp'].includes(type)) throw failure('type must be one of png, jpeg, webp');
  /** @type {(() => Promise<unknown>)[]} */
  const undoings = [];
  try {
    const wanted = {
      style: style + (caret === 'hide' ? '* { caret-color: transparent !important }' : ''),
      still: animations === 'disabled',
    };
    if (wanted.style || wanted.still) {
      const [self] = await evaluateAndHold({ tab, frame: '' }, dressForPicture, wanted, { own: true });
      undoings.push(() => evaluate({ ...self, self }, 'undo => undo()', undefined, { own: true }));
    }
    for (const masked of mask.map(stateOf)) {
      for (let left = (await countOf(masked)).count; left > 0; left--) {
        const one = { ...masked, source: `${masked.source}.nth(${left - 1})` };
        await look(one, 'highlight', { text: `outline: none; background: ${maskColor}` });
        undoings.push(() => look(one, 'unhighlight', { timeout: 1 }));
      }
    }
    const step = { ...options, type, flag: fullPage };
    return new Picture(received(await (target ? look(target, 'screenshot', step) : ask(tab, 'screenshot', step))).buffer);
  } finally {
    for (const undo of undoings) await undo().catch(() => {}); // The page may have moved on.
  }
}

/** @param {Tab} tab @param {Target | undefined} target @param {Options} [given] */
export async function ariaSnapshot(tab, target, given) {
  const { mode, ...options } = only(given, `${WAITING} boxes depth mode`);
  const text = await (target ? look(target, 'snapshot', options) : ask(tab, 'snapshot', options));
  return mode === 'default' ? text.replace(/ \[(ref=\w+|clickable|active)\]/g, '') : text;
}

/** In inches. @type {Record<string, number[]>} */
const PAPERS = {
  letter: [8.5, 11],
  legal: [8.5, 14],
  tabloid: [11, 17],
  ledger: [17, 11],
  a0: [33.1, 46.8],
  a1: [23.4, 33.1],
  a2: [16.54, 23.4],
  a3: [11.7, 16.54],
  a4: [8.27, 11.7],
  a5: [5.83, 8.27],
  a6: [4.13, 5.83],
};
/** @type {Record<string, number>} */
const PER_INCH = { '': 96, px: 96, in: 1, cm: 2.54, mm: 25.4 };

/** @param {string | number} length */
function inches(length) {
  const [, amount, unit = ''] = /^([\d.]+)(px|in|cm|mm)?$/.exec(String(length).toLowerCase()) ?? [];
  if (!amount) throw failure(`${length} is not a length in px, in, cm or mm`);
  return Number(amount) / PER_INCH[unit];
}

/** @param {Tab} tab @param {Options} [given] */
export async function pdf(tab, given) {
  const known = `displayHeaderFooter footerTemplate format headerTemplate height landscape margin outline pageRanges path
    preferCSSPageSize printBackground scale tagged width`;
  const { path, ...wanted } = only(given, known.replace(/\s+/g, ' '));
  const { format, margin, width = '8.5in', height = '11in', ...rest } = wanted;
  const paper = format ? PAPERS[format.toLowerCase()] : [inches(width), inches(height)];
  if (!paper) throw failure(`format must be one of ${Object.keys(PAPERS).join(', ')}`);
  const margins = Object.entries(only(margin, 'top right bottom left')).map(([side, length]) => [side, inches(length)]);
  const layout = { scale: 1, ...rest, ...Object.fromEntries(margins), width: paper[0], height: paper[1] };
  return received(await ask(tab, 'pdf', { path, layout, flag: Object.keys(wanted).length > 0 }));
}
