// WebDriver tells a dialog's text and nothing else, so its kind goes along as a character that is not drawn. dialogs.go reads it.

const MARKS = { alert: '\u2061', confirm: '\u2062', prompt: '\u2063' };
const DISMISSED = { alert: undefined, confirm: false, prompt: null };

/** The session could never come back to a window with a dialog, so while it is away they are dismissed unseen. */
export function watchDialogs() {
  let away = false;
  /** @type {Record<string, any>} */
  const scope = window;
  for (const kind of /** @type {(keyof typeof MARKS)[]} */ (Object.keys(MARKS)))
    scope[kind] = new Proxy(scope[kind], {
      apply(show, _, [message = '', preset = '']) {
        if (away) return DISMISSED[kind];
        return show.call(window, `${message}${MARKS[kind]}${kind === 'prompt' ? preset : ''}`, preset);
      },
    });
  return {
    enter() {
      away = false;
    },
    leave() {
      away = true;
    },
  };
}
