// The pages that are measured. They report what happened in them, so that no timed step can be a no-op.
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');

export const ELEMENTS_PER_ROW = 10;
export const textsOfRow = n => [`Order ${n}`, `Customer ${n}`, `${n}.50 EUR`, `Select ${n}`, `Open ${n}`, `Ship ${n}`];

function row(n) {
  const [order, customer, amount, select, open, ship] = textsOfRow(n);
  return `<tr><td><input type="checkbox" aria-label="${select}"><td>${order}<td>${customer}<td>${amount}
    <td><a href="/orders/${n}">${open}</a><td><button>${ship}</button>`;
}

const controls = `<button onclick="count.textContent = 'Clicked ' + ++clicks; report('click ' + clicks)">Count</button>
  <p id="count">Not yet</p><input aria-label="Note" oninput="if (this.value.endsWith('.')) report(this.value)">
  <script>let clicks = 0</script>`;

const todos = `<nav>${times(40, n => `<a href="/section/${n}">Section ${n}</a> `)}</nav><h1>todos</h1>
  <input placeholder="What needs to be done?" id="entry"><ul id="list"></ul><p id="left"></p>
  <script>
    const tally = () => {
      left.textContent = list.querySelectorAll('input:not(:checked)').length + ' items left';
      report(left.textContent);
    };
    entry.onkeydown = ({ key }) => {
      if (key !== 'Enter') return;
      list.insertAdjacentHTML('beforeend', '<li><input type="checkbox" aria-label="Toggle ' + entry.value + '"> ' + entry.value);
      entry.value = '';
      tally();
    };
    list.onchange = tally;
  </script>`;

function page({ pathname, searchParams }) {
  if (pathname === '/todos') return todos;
  const rows = Number(searchParams.get('elements')) / ELEMENTS_PER_ROW;
  return `${controls}<table>${times(rows, row)}</table>`;
}

export async function startSite() {
  const arrivals = new EventEmitter();
  const reports = [];
  const server = createServer((request, response) => {
    const url = new URL(request.url, 'http://site');
    if (url.pathname === '/report') {
      reports.push(url.searchParams.get('what'));
      arrivals.emit('report');
      return response.writeHead(204).end();
    }
    response.writeHead(200, { 'content-type': 'text/html' });
    response.end(`<!doctype html><title>Bench</title><link rel="icon" href="data:,">
      <script>const report = what => navigator.sendBeacon('/report?what=' + encodeURIComponent(what))</script>${page(url)}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Waits for the next report, which must be this one: a lost or doubled step fails the run. */
    async expect(what) {
      if (!reports.length) await once(arrivals, 'report', { signal: AbortSignal.timeout(10_000) });
      const got = reports.shift();
      if (got !== what) throw new Error(`the page reported "${got}", not "${what}"`);
    },
    close: () => server.close().closeAllConnections(),
  };
}
