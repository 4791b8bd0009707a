// Real pages to open and read: the manuals that Debian packages install. They are unpacked under bin/, not installed.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const folder = fileURLToPath(new URL('../../bin/manuals', import.meta.url));
const MANUALS = ['git-doc', 'postgresql-doc-15', 'python-django-doc', 'python3.11-doc', 'sqlite3-doc'];
const PAGES_EACH = 5;
/** Smaller files are mostly indexes and stubs. */
const SMALLEST = 30_000;
const TYPES = { '.html': 'text/html; charset=utf-8', '.css': 'text/css', '.js': 'text/javascript', '.svg': 'image/svg+xml' };

function pagesOf(manual) {
  const cwd = join(folder, manual);
  if (!existsSync(join(cwd, 'usr'))) {
    mkdirSync(cwd, { recursive: true });
    execFileSync('apt-get', ['download', manual], { cwd, stdio: 'pipe' });
    execFileSync('dpkg-deb', ['-x', readdirSync(cwd)[0], '.'], { cwd });
  }
  const sizeOf = name => statSync(join(cwd, name), { throwIfNoEntry: false })?.size;
  const all = readdirSync(cwd, { recursive: true })
    .filter(name => name.endsWith('.html') && !/index|_modules/.test(name) && sizeOf(name) >= SMALLEST)
    .sort();
  return Array.from({ length: PAGES_EACH }, (_, at) => `/${manual}/${all[Math.floor(((at + 0.5) * all.length) / PAGES_EACH)]}`);
}

export async function serveManuals() {
  const paths = MANUALS.flatMap(pagesOf);
  const server = createServer((request, response) => {
    const file = join(folder, new URL(request.url, 'http://manuals').pathname);
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return response.writeHead(404).end();
    // A manual that links to a font or a picture elsewhere must not go there.
    const headers = {
      'content-type': TYPES[extname(file)] ?? '',
      'content-security-policy': "default-src 'self' 'unsafe-inline' data:",
    };
    response.writeHead(200, headers).end(readFileSync(file));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const urls = paths.map(path => `http://127.0.0.1:${server.address().port}${path}`);
  return { urls, close: () => server.close().closeAllConnections() };
}
