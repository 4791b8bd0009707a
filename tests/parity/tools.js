// Every tool, called alike: whether it works, which sections its reply has, and what it found. Wording is not compared.
import { files, record } from './calls.js';
import { ALL_CAPS, observeBoth } from './servers.js';

export { pages } from './calls.js';

/** The roles and names in a snapshot, less the wrappers. */
const outline = snapshot =>
  [...snapshot.matchAll(/^ *- '?(?!generic|text|\/)(\w+(?: "(?:[^"\\]|\\.)*")?)/gm)].map(([, head]) =>
    head.replace(/^iframe.*/, 'iframe'),
  );

/** The tools whose result is data, and the part of it that must be the same. */
const DATA = {
  evaluate: /.*/s,
  run_code_unsafe: /.*/s,
  generate_locator: /.*/s,
  cookie_get: /^\S+ \(domain: \S+, path: [^,)]+/gm,
  cookie_list: /^\S+ \(domain: \S+, path: [^,)]+/gm,
  localstorage_get: /.*/s,
  localstorage_list: /.*/s,
  sessionstorage_get: /.*/s,
  sessionstorage_list: /.*/s,
  route_list: /.*/s,
  find: /^Found \d+ match/,
  console_messages: /^\[\w+\] .* @/gm,
  network_requests: /^\d+\. .*/gm,
  network_request: /.*/s,
  tabs: /^- \d+: .*\)/gm,
};

export const compare = url =>
  observeBoth({ flags: [ALL_CAPS, '--secrets=secrets.env', '--snapshot-mode=full'], files }, async server => {
    const seen = {};
    for await (const { name, tool, reply } of record(server, url)) {
      const { sections } = reply;
      seen[`${name} fails`] = reply.isError && sections.Error;
      seen[`${name} has code`] = 'Ran Playwright code' in sections;
      seen[`${name} images`] = reply.images;
      seen[`${name} modal`] = sections['Modal state'];
      if (DATA[tool]) seen[`${name} result`] = [...(sections.Result?.match(DATA[tool]) ?? [])];
      if (/^navigate/.test(tool)) seen[`${name} page`] = sections.Page.match(/^- (Page URL|Page Title|HTTP status).*/gm);
      if (tool === 'snapshot') seen[`${name} outline`] = outline(sections.Snapshot);
    }
    return seen;
  });
