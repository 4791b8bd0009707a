// What a page is told under each flag and form of config file.
import { observeBoth } from './servers.js';

export const pages = {
  '/': '<meta name="viewport" content="width=device-width"><button data-qa="go">Go</button>',
  '/headers': ({ headers }, response) => response.end(JSON.stringify(headers)),
};

async function told() {
  const headers = await (await fetch('/headers')).json();
  const granted = async name => (await navigator.permissions.query({ name })).state === 'granted';
  const place = () => new Promise(resolve => navigator.geolocation.getCurrentPosition(resolve, resolve, { timeout: 5000 }));
  return {
    agent: [navigator.userAgent, headers['user-agent']],
    phone: [navigator.userAgentData.mobile, navigator.maxTouchPoints, screen.orientation.type],
    viewport: [innerWidth, innerHeight, devicePixelRatio],
    screen: [screen.width, screen.height],
    locale: [navigator.language, headers['accept-language'], (1234.5).toLocaleString()],
    zone: new Date(0).getTimezoneOffset(),
    header: headers['x-team'],
    dark: matchMedia('(prefers-color-scheme: dark)').matches,
    permissions: await Promise.all(['geolocation', 'notifications', 'clipboard-read', 'camera'].map(granted)),
    place: (await granted('geolocation')) && (await place()).coords?.latitude,
    early: window.early,
  };
}

const json = JSON.stringify({
  browser: {
    initScript: ['early.js'],
    contextOptions: {
      viewport: { width: 700, height: 500 },
      deviceScaleFactor: 2,
      userAgent: 'Robot/1',
      locale: 'de-DE',
      timezoneId: 'Asia/Tokyo',
      colorScheme: 'dark',
      geolocation: { latitude: 52.5, longitude: 13.4 },
      permissions: ['geolocation', 'notifications'],
      extraHTTPHeaders: { 'X-Team': 'tea' },
    },
  },
});

const ini = `; Mine
[browser]
contextOptions.viewport.width = 640
contextOptions.viewport.height = 480
[browser.contextOptions]
locale = fr-FR
timezoneId = "America/Lima"
`;

const DEVICE = ['agent', 'phone', 'viewport', 'screen'];

/** Each with the observations that it settles. The rest are the browsers' own defaults. */
const SETUPS = [
  [['--device=iPhone 15 landscape'], DEVICE],
  [
    ['--mobile', '--grant-permissions=clipboard-read,camera'],
    [...DEVICE, 'permissions'],
  ],
  [['--config=conf/c.json'], ['agent', 'viewport', 'locale', 'zone', 'header', 'dark', 'permissions', 'place', 'early']],
  [['--config=conf/c.ini'], ['viewport', 'locale', 'zone']],
];

export async function compare(url) {
  const [theirs, ours] = [{}, {}];
  const files = { 'conf/c.json': json, 'conf/c.ini': ini, 'conf/early.js': 'window.early = true' };
  for (const [flags, aspects] of SETUPS) {
    const both = await observeBoth({ flags, files }, async server => {
      await server.call('navigate', { url });
      const answer = JSON.parse(await server.script(`return JSON.stringify(await page.evaluate(${told}))`));
      return Object.fromEntries(aspects.map(aspect => [`${flags[0]} ${aspect}`, answer[aspect]]));
    });
    Object.assign(theirs, both.theirs);
    Object.assign(ours, both.ours);
  }
  return { theirs, ours };
}
