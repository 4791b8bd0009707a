// What the relay can call in a frame. Where the browser has isolated worlds it runs in one, which the page can neither see nor change.
import { rest, wake } from './changes.js';
import { sawPaste, takeCopied, watchCopy, watchPaste } from './clipboard.js';
import { locatorFor } from './codegen.js';
import { readContent } from './content.js';
import { collapse, elementAt, focusedElement, isFrame, isVisible, nextFrame, Obstacle, shorten, sketch } from './dom.js';
import { fieldOf, focus, isChecked, valueIn } from './fields.js';
import { addressOf, closeFile, nextOfFile, openFile, openOwnFile, ownFile } from './files.js';
import { isFold } from './folds.js';
import { frameMatrix, mapPoint, mask, unmask } from './frames.js';
import { highlight, unhighlight } from './highlight.js';
import { adoptFrame, adoptListeners, adoptRoot, needsSurvey, takeHosts } from './hosts.js';
import { cornersOfLegible, listLegible } from './legible.js';
import { beginChoice, choiceShows, choiceUndone, closedInstead, findOption, scrollList, selectOptions } from './lists.js';
import { locate, showsText } from './locate.js';
import { nameOf } from './names.js';
import { holdPasswords, takePasswords } from './passwords.js';
import { aim, aimThrough, expectPointer, guard, sawPointer, scrollBack, swallowClick, verdict } from './pointer.js';
import { expectElement, propertiesOf, takeElement } from './properties.js';
import { handleFor, held } from './refs.js';
import { copyDocument } from './replica.js';
import { isDisabled, isPassword, roleOf } from './roles.js';
import { inspectNext, readRows, scrollPast, scrollRows } from './rows.js';
import { scrollArea } from './scroll.js';
import { selectWords } from './selection.js';
import { settle, unwatch, watch } from './settle.js';
import { adoptNumbering, hasBeenSeen, snapshot } from './snapshot.js';
import { clearStage, showCallout, showCard } from './stage.js';
import { beginGuard, endGuard, heardInput, takeSurfaces } from './surfaces.js';
import { awaitHandOver, beginTyping, continueTyping, endTyping } from './typing.js';
import { answerChooser, describeChooser, dropOn, holdChooser, receiveChunk, setFiles } from './uploads.js';

/** @typedef {import('./frames.js').Point} Point */

const SKETCHED = 3;

/** Lets a function of an element take its handle. @template {unknown[]} Args @param {(element: Element, ...args: Args) => unknown} run */
const onElement =
  run =>
  (/** @type {number} */ handle, /** @type {Args} */ ...args) =>
    run(held(handle), ...args);

/** Handle 0 stands for the document as a whole. @param {number} handle */
const heldIfAny = handle => (handle ? held(handle) : undefined);

/** @param {Element} element */
function summarize(element) {
  const role = roleOf(element);
  const name = nameOf(element, role);
  if (!role && !name) return sketch(element).replace(/>.*/, '>');
  return `${role || element.localName}${name && ` ${JSON.stringify(shorten(name, 80))}`}`;
}

/** An element with no role is known by its text, unless that could have been typed into it. @param {Element} element */
function nameForLog(element) {
  const plain = element instanceof HTMLElement && !element.isContentEditable && element.childElementCount < 8;
  const role = roleOf(element);
  const unnamed = !role || (role === 'listitem' && !element.querySelector('[contenteditable]') && !nameOf(element, role));
  const text = plain && unnamed && !element.matches('html, body') && collapse(element.innerText.slice(0, 200));
  return text ? `${role || element.localName} ${JSON.stringify(shorten(text, 80))}` : summarize(element);
}

const about = () => ({
  url: location.href,
  title: document.title,
  width: innerWidth,
  height: innerHeight,
  ratio: devicePixelRatio,
  status: /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType('navigation')[0])?.responseStatus,
});

/** @typedef {Record<string, (...args: any[]) => unknown>} Methods */

/** These change nothing that the page keeps, so they are open under Read only. @type {Methods} */
const reads = {
  /** @param {string} space */
  identify(space) {
    adoptNumbering(space);
    return { url: location.href, origin: self.origin, opened: Boolean(opener), mac: navigator.platform.startsWith('Mac') };
  },
  about,
  /**
   * Most pages have no new host, so the relay is asked to look into them only if there is one.
   * @param {Parameters<typeof snapshot>[0] & {hostsKnown?: boolean}} request
   */
  snapshot: request =>
    !request.hostsKnown && needsSurvey(request.mode !== 'diff' || !hasBeenSeen())
      ? { newHosts: true }
      : { ...snapshot(request), about: about() },
  showsText,
  isFold,
  ownFile,
  openOwnFile,
  nextOfFile,
  closeFile,
  addressOf: onElement(addressOf),
  adoptRoot,
  adoptFrame,
  adoptListeners,
  nextFrame,
  /** @param {number} handle @param {Point} by @param {boolean} withFrames */
  scrollArea: (handle, by, withFrames) => scrollArea(by, heldIfAny(handle), withFrames),
  unmask,
  /** @param {string} channel @param {number} quietMs @param {boolean} unread Nobody waits for the answer. */
  watch(channel, quietMs, unread) {
    watch(channel, quietMs);
    beginGuard(channel);
    return unread ? holdPasswords() : { passwords: takePasswords() };
  },
  unwatch() {
    endTyping();
    unwatch();
    endGuard();
  },
  /** @param {number} limitMs @param {string} channel */
  settle: async (limitMs, channel) => ({
    ...(await settle(limitMs)),
    surfaces: await takeSurfaces(channel),
    passwords: takePasswords(),
  }),
  heardInput,

  /** @param {import('./locate.js').Step[]} steps @param {{handles: number, codeWith?: string}} wanted */
  locate(steps, { handles, codeWith }) {
    const found = locate(steps);
    return {
      count: found.length,
      handles: found.slice(0, handles).map(handleFor),
      code: codeWith && found.length === 1 ? locatorFor(found[0], codeWith) : '',
      summary: found.length === 1 ? nameForLog(found[0]) : '',
      sketches: found.length > 1 ? found.slice(0, SKETCHED).map(sketch) : [],
    };
  },

  /** @param {boolean} betweenKeys */
  async focused(betweenKeys) {
    if (betweenKeys) await awaitHandOver();
    const element = focusedElement() ?? document.documentElement;
    return { frame: isFrame(element) ? handleFor(element) : 0, summary: summarize(element), secret: isPassword(element) };
  },

  /** @param {Point} point */
  at(point) {
    const element = elementAt(point.x, point.y);
    if (!element)
      throw new Obstacle(
        `the point is outside the ${innerWidth}×${innerHeight} viewport; scroll first, or take a new screenshot`,
      );
    if (!isFrame(element)) return { summary: summarize(element) };
    return { frame: handleFor(element), point: mapPoint(frameMatrix(element).inverse(), point) };
  },

  mask: onElement(frame => mask(/** @type {HTMLElement} */ (frame))),
  aimThrough: onElement(aimThrough),
  takePasswords,
  listLegible,
  cornersOfLegible,
  readContent: onElement(readContent),
  readRows: onElement(readRows),
  scrollRows: onElement(scrollRows),
  scrollPast: onElement(scrollPast),
  inspectNext: onElement(inspectNext),
  valueIn: onElement(valueIn),
  summary: onElement(summarize),
  isFrame: onElement(isFrame),
  isChecked: onElement(isChecked),
  locatorFor: onElement(locatorFor),
  scrollTo: onElement(element => element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })),
  toViewport: onElement((frame, /** @type {Point[]} */ points) => points.map(point => mapPoint(frameMatrix(frame), point))),
  inspect: onElement(element => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const field = fieldOf(element);
    return {
      box: { x, y, width, height },
      visible: isVisible(element),
      frame: isFrame(element),
      open: element.matches('[aria-expanded=true], [role=listbox]'),
      enabled: !isDisabled(element),
      editable: !isDisabled(field) && field.matches(':read-write'),
      fileInput: field.matches('input[type=file]'),
      secret: isPassword(field),
      labels: field instanceof HTMLSelectElement ? [...field.selectedOptions].map(({ label }) => label) : [],
    };
  }),

  leave() {
    unwatch();
    endGuard();
    unhighlight();
    clearStage();
    unmask();
    rest();
  },
};

/** These are for a relay that may act on the site. @type {Methods} */
const acts = {
  ...reads,
  watchCopy,
  takeCopied,
  continueTyping,
  findOption,
  choiceShows,
  choiceUndone,
  closedInstead,
  watchPaste,
  sawPaste,
  scrollList,
  scrollBack,
  swallowClick,
  expectPointer,
  sawPointer,
  verdict,
  openFile,
  propertiesOf,
  expectElement,
  takeElement,
  receiveChunk,
  holdChooser,
  describeChooser,
  answerChooser,
  showCard,
  showCallout,
  clearStage,
  copyDocument: (/** @type {number} */ handle) => copyDocument(heldIfAny(handle)),
  aim: onElement(aim),
  guard: onElement(guard),
  focus: onElement(element => focus(element)),
  beginChoice: onElement(beginChoice),
  beginTyping: onElement(beginTyping),
  selectOptions: onElement(selectOptions),
  setFiles: onElement(setFiles),
  dropOn: onElement(dropOn),
  highlight: onElement(highlight),
  unhighlight: (/** @type {number} */ handle) => unhighlight(heldIfAny(handle)),
  /** @param {number} handle @param {import('./selection.js').Wanted} wanted */
  selectWords: (handle, wanted) => selectWords(heldIfAny(handle), wanted),
};

export const helper = {
  /** @param {boolean} mayAct @param {string} method @param {unknown[]} args */
  async call(mayAct, method, ...args) {
    wake();
    try {
      return { value: await (mayAct ? acts : reads)[method](...args) };
    } catch (error) {
      if (error instanceof RangeError) return { obstacle: 'the page is nested too deeply to read; use browser_evaluate' };
      if (error instanceof Obstacle) return { obstacle: error.message, retry: error.retry };
      throw error;
    }
  },
  // These two return DOM objects rather than values.
  element: held,
  /** @param {boolean} everywhere */
  hosts(everywhere) {
    wake();
    return takeHosts(everywhere || !hasBeenSeen());
  },
};
