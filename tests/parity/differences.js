// The differences that are meant. Each has a suite, the observations that it explains, and its words in docs/migrating.md.

const inJavaScript = code => /^await(page\.[a-z]|fileChooser\.|browser\.|newPromise|\()/.test(code);
const RESPELLED =
  'navigate #3|hover #2|select_option|fill_form|mouse_drag_xy|wait_for #3|verify_(text|list)_visible|take_screenshot #2|route|close';

export const DIFFERENCES = [
  {
    suite: 'scripts',
    at: /'dialog'|'filechooser'/,
    when: (theirs, ours) => theirs === undefined && ours !== 'fails',
    named: "A script's result is kept when it meets a dialog or a file chooser",
  },
  {
    suite: 'scripts',
    at: /\.tap\(|'download'|instanceof Date/,
    when: (_, ours) => ours !== 'fails',
    named: 'It can tap, use `URL` and `Buffer`, and tell a `Date` by `instanceof`',
  },
  { suite: 'tools', at: /^evaluate #3 result/, named: 'a field that is undefined is left out' },
  { suite: 'tools', at: /^take_screenshot #\d images/, named: 'A screenshot with a `filename` is in the reply too' },
  { suite: 'tools', at: /^highlight #1 has code/, named: 'a highlight has one too' },
  {
    suite: 'tools',
    at: /^snapshot #2 outline/,
    when: (theirs, ours) => theirs.every(line => ours.includes(line)),
    named: 'so a `depth` reaches further',
  },
  {
    suite: 'codegen',
    at: /^(python|java|csharp) /,
    when: inJavaScript,
    named: 'Every code line is in the language of `--codegen`',
  },
  {
    suite: 'codegen',
    at: new RegExp(`^\\w+ (${RESPELLED})( |$)`),
    when: (_, ours) => ours !== '',
    named: 'Some spell the same step in another way',
  },
  { suite: 'codegen', at: / highlight #1$/, named: 'a highlight has one too' },
  { suite: 'config', at: /\.ini viewport$/, named: 'A viewport in an INI file takes effect' },
];
