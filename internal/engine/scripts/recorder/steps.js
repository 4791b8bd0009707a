// Turns the user's input into steps. It only listens, and reports no event that a script made.
import { locatorFor } from '../helper/codegen.js';
import { lineage, queryDeep } from '../helper/dom.js';
import { isTextControl, takesText } from '../helper/fields.js';
import { isPassword, roleOf, WIDGET_ROLES } from '../helper/roles.js';

/**
 * A call of Playwright's, as internal/recording reads it.
 * @typedef {{on?: string, method: string, args?: unknown[], to?: string, password?: boolean}} Step
 */

/** How far the pointer must go with its button down for that to be a drag. */
const DRAG_PIXELS = 10;
const BUTTONS = ['left', 'middle', 'right'];
/** The keys that do more in a field than edit its text. */
const ACTING_KEYS = new Set(['Enter', 'Escape', 'Tab', 'ArrowDown', 'ArrowUp']);
const UNSPOKEN_KEYS = new Set(['Alt', 'AltGraph', 'CapsLock', 'Control', 'Dead', 'Meta', 'Process', 'Shift', 'Unidentified']);

/** @param {Event} event */
const targetOf = event => event.composedPath().find(node => node instanceof Element) ?? document.documentElement;

/** @param {Element} element */
const hidesText = element =>
  isPassword(element) || /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'));

/** A field that holds its own text. Code editors and terminals take keys through one that is out of sight. @param {Element} element */
function isField(element) {
  if (!isTextControl(element)) return false;
  const outOfSight = element.localName === 'textarea' && (element.clientWidth < 12 || getComputedStyle(element).opacity === '0');
  return !outOfSight || hidesText(element);
}

/** Its change event says more than the input that led to it. @param {Element} element */
const reportsItself = element => element.matches('select, select *, input:is([type=checkbox], [type=radio], [type=file])');

/** What a person would say that they clicked. @param {Element} target */
function controlAround(target) {
  const control = lineage(target).find(element => WIDGET_ROLES.has(roleOf(element)) || element.matches('label, summary'));
  if (control instanceof HTMLLabelElement) return control.control && reportsItself(control.control) ? control.control : control;
  if (control && !takesText(target) && !control.matches('[role=listbox]')) return control;
  return target instanceof SVGElement && !target.ownerSVGElement?.textContent ? (target.ownerSVGElement ?? target) : target;
}

/** @param {MouseEvent | KeyboardEvent} event */
const modifiersOf = ({ ctrlKey, metaKey, altKey, shiftKey }) =>
  Object.entries({ ControlOrMeta: ctrlKey || metaKey, Alt: altKey, Shift: shiftKey }).flatMap(([name, held]) =>
    held ? [name] : [],
  );

/** @param {Element} element @param {MouseEvent} event */
function positionIn(element, { clientX, clientY }) {
  const { x, y } = element.getBoundingClientRect();
  return { x: Math.round(clientX - x - element.clientLeft), y: Math.round(clientY - y - element.clientTop) };
}

/** @param {Element} element @param {MouseEvent} event @returns {unknown[]} */
function clickOptions(element, event) {
  const modifiers = modifiersOf(event);
  const placeCounts = element.localName === 'canvas' || (takesText(element) && !isField(element));
  const options = {
    ...(event.button > 0 && { button: BUTTONS[event.button] }),
    ...(modifiers.length > 0 && { modifiers }),
    ...(placeCounts && { position: positionIn(element, event) }),
  };
  return Object.keys(options).length ? [options] : [];
}

/** @param {string} testIdAttribute @param {AbortSignal} signal @param {(step: Step) => void} report */
export function watchUser(testIdAttribute, signal, report) {
  /** @template {keyof WindowEventMap} Type @param {Type} type @param {(event: WindowEventMap[Type], target: Element) => void} take */
  const on = (type, take) =>
    addEventListener(type, event => event.isTrusted && take(event, targetOf(event)), { capture: true, passive: true, signal });
  /** @param {Element} element */
  const write = element => locatorFor(element, testIdAttribute);

  // A locator is written before the page reacts, since a replay will look for the element as it was then.
  /** @type {{element: Element, code: string} | undefined} */
  let inUse;
  /** @param {Element} element */
  const use = element => {
    if (inUse?.element !== element) inUse = { element, code: write(element) };
    return inUse.code;
  };
  /** @type {{element: Element, code: string, event: MouseEvent, options: unknown[], from: object} | undefined} */
  let pressed;
  /** The latest two, for a double click. @type {Step[]} */
  let clicks = [];
  /** The input whose chooser a script has opened. @type {Element | undefined} */
  let chooser;

  // A field that is later made to show its password is still known for one.
  const notePasswords = () => queryDeep(document, 'input').forEach(isPassword);
  notePasswords();

  on('pointerdown', (event, target) => {
    notePasswords();
    const element = controlAround(target);
    inUse = undefined;
    pressed = { element, code: use(element), event, options: clickOptions(element, event), from: positionIn(element, event) };
    if (event.button === 2) release(event); // A menu may open at once, and take the release.
  });
  /** @param {MouseEvent} event */
  function release(event) {
    if (!pressed) return;
    const { element, code, event: down, options, from } = pressed;
    pressed = undefined;
    const moved = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG_PIXELS;
    const selecting = takesText(element) || (event.type !== 'drop' && !getSelection()?.isCollapsed);
    const onScrollbar =
      down.target === document.documentElement || (element.clientWidth > 0 && down.offsetX > element.scrollWidth);
    if (reportsItself(element) || onScrollbar || (moved && selecting)) return;
    if (!moved) {
      clicks = [...clicks.slice(-1), { on: code, method: 'click', args: options }];
      return report(clicks[clicks.length - 1]);
    }
    const under = document.elementsFromPoint(event.clientX, event.clientY);
    const landing = under.find(other => !element.contains(other)) ?? document.documentElement;
    report({
      on: code,
      method: 'dragTo',
      to: write(landing),
      args: [{ sourcePosition: from, targetPosition: positionIn(landing, event) }],
    });
  }
  on('pointerup', release);
  on('drop', release);
  on('dblclick', (_, target) => {
    if (clicks.length === 2 && !reportsItself(controlAround(target))) report({ ...clicks[0], method: 'dblclick' });
  });

  on('beforeinput', (_, target) => isField(target) && use(target));
  on('input', (_, target) => {
    if (!isField(target)) return;
    const { value } = /** @type {HTMLInputElement} */ (target);
    report({ on: use(target), method: 'fill', ...(hidesText(target) ? { password: true } : { args: [value] }) });
  });
  addEventListener('click', event => (chooser = event.isTrusted ? undefined : targetOf(event)), { capture: true, signal });
  on('change', (_, target) => {
    if (target instanceof HTMLSelectElement) {
      const labels = [...target.selectedOptions].map(({ label }) => label);
      report({ on: use(target), method: 'selectOption', args: [target.multiple ? labels : labels[0]] });
    } else if (target instanceof HTMLInputElement && target.files) {
      const args = [[...target.files].map(({ name }) => name)];
      report(
        target === chooser ? { on: 'filechooser', method: 'setFiles', args } : { on: use(target), method: 'setInputFiles', args },
      );
    } else if (target instanceof HTMLInputElement && reportsItself(target)) {
      report({ on: use(target), method: 'setChecked', args: [target.checked] });
    }
  });

  on('keydown', (event, target) => {
    const { key } = event;
    const chord = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
    const printed = [...key].length === 1 && !chord;
    const press = [...modifiersOf(event), key].join('+');
    if (UNSPOKEN_KEYS.has(key) || event.isComposing || (chord && key === 'v')) return;
    if (reportsItself(target) && key !== 'Escape' && (key !== 'Enter' || !target.matches('[type=checkbox], [type=radio]')))
      return;
    if (!isField(target)) return report({ on: 'keyboard', method: printed ? 'type' : 'press', args: [printed ? key : press] });
    const moves = key.startsWith('Arrow') && !target.matches('input:is(:not([type]), [type=text], [type=search])');
    const breaksLine = key === 'Enter' && !chord && target.localName === 'textarea';
    if (breaksLine) return void sendsOnEnter(event, { on: use(target), method: 'press', args: [press] });
    if ((ACTING_KEYS.has(key) && !moves) || (chord && key === 's')) report({ on: use(target), method: 'press', args: [press] });
  });
  /** A chat box takes Enter for itself, which shows only once the page has had the key. @param {Event} event @param {Step} step */
  const sendsOnEnter = (event, step) => setTimeout(() => event.defaultPrevented && report(step));
  on('compositionend', ({ data }, target) => isField(target) || report({ on: 'keyboard', method: 'insertText', args: [data] }));
  on('paste', ({ clipboardData }, target) => {
    if (!isField(target)) report({ on: 'keyboard', method: 'paste', args: [clipboardData?.getData('text/plain') ?? ''] });
  });

  // Only the page's own navigations have this event; one from the address bar is a step.
  /** @type {EventTarget | undefined} */
  const navigation = Reflect.get(window, 'navigation');
  navigation?.addEventListener(
    'navigate',
    event => {
      const { destination, navigationType, userInitiated } = /** @type {any} */ (event);
      if (navigationType === 'traverse' && userInitiated && destination.sameDocument)
        report({ method: 'goto', args: [destination.url] });
      else if (!destination.sameDocument && !(navigationType === 'traverse' && userInitiated)) report({ method: 'leave' });
    },
    { signal },
  );
}
