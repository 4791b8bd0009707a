// Uses many features of the platform, and reports what each did as one line of JSON.
const source = (code, type = 'text/javascript') => URL.createObjectURL(new Blob([code], { type }));
const next = (target, type) => new Promise(resolve => target.addEventListener(type, resolve, { once: true }));
const message = async target => (await next(target, 'message')).data;
let rounds = 0;

async function inFrame(address) {
  const frame = Object.assign(document.createElement('iframe'), { src: address });
  document.body.append(frame);
  await next(frame, 'load');
  const { port1, port2 } = new MessageChannel();
  port1.start();
  frame.contentWindow.postMessage('', '*', [port2]);
  return message(port1).finally(() => frame.remove());
}

const probes = {
  dedicatedWorker: () => message(new Worker('/worker.js')),
  moduleWorker: () => message(new Worker(source('postMessage(typeof import.meta.url)'), { type: 'module' })),
  nestedWorker: () => message(new Worker(source(`new Worker('${origin}/worker.js').onmessage = e => postMessage('nested ' + e.data)`))),
  fetchInWorker: () => message(new Worker(source(`fetch('${origin}/text').then(r => r.text()).then(postMessage)`))),
  sharedWorker() {
    const { port } = new SharedWorker('/shared.js', `${location.search}${rounds}`);
    port.start();
    return message(port);
  },
  async serviceWorker() {
    const registration = await navigator.serviceWorker.register('/service.js', { scope: `/scope-${location.search.slice(1)}${rounds}/` });
    const worker = registration.installing;
    while (worker.state !== 'activated') await next(worker, 'statechange');
    return inFrame(`${registration.scope}made-up`);
  },
  async audioWorklet() {
    const context = new OfflineAudioContext(1, 128, 8000);
    await context.audioWorklet.addModule(source(
      `registerProcessor('half', class extends AudioWorkletProcessor { process(_, [[out]]) { out.fill(0.5) } })`,
    ));
    new AudioWorkletNode(context, 'half').connect(context.destination);
    return (await context.startRendering()).getChannelData(0)[5];
  },
  paintWorklet: () => CSS.paintWorklet.addModule(source(`registerPaint('p${rounds}', class { paint() {} })`)).then(() => 'loaded'),
  async webAssembly() {
    const seven = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 127, 3, 2, 1, 0, 7, 5, 1, 1, 102, 0, 0, 10, 6, 1, 4, 0, 65, 7, 11];
    return (await WebAssembly.instantiate(new Uint8Array(seven))).instance.exports.f();
  },
  async webSocket() {
    const socket = new WebSocket('/echo');
    await next(socket, 'open');
    socket.send('ping');
    return message(socket).finally(() => socket.close());
  },
  async streams() {
    const { body } = await fetch('/text');
    return new Response(body.pipeThrough(new CompressionStream('gzip')).pipeThrough(new DecompressionStream('gzip'))).text();
  },
  async indexedDB() {
    const opening = indexedDB.open(`${location.search}${rounds}`);
    opening.onupgradeneeded = () => opening.result.createObjectStore('s').put('kept', 'k');
    await next(opening, 'success');
    return (await next(opening.result.transaction('s').objectStore('s').get('k'), 'success')).target.result;
  },
  timers: () =>
    new Promise(resolve => {
      const order = [];
      clearTimeout(setTimeout(() => order.push('cancelled')));
      cancelAnimationFrame(requestAnimationFrame(() => order.push('cancelled')));
      setTimeout(function (a, b) { order.push(`${a}${b} ${this === window}`) }, 5, 'a', 'b');
      setTimeout(() => order.push('first'));
      queueMicrotask(() => order.push('micro'));
      setTimeout(() => requestAnimationFrame(time => resolve([...order, typeof time, setTimeout.name, setTimeout.length])), 30);
    }),
  async observers() {
    const box = document.body.appendChild(
      Object.assign(document.createElement('div'), { style: 'position:fixed;top:0;width:9px;height:9px' }));
    const observe = (Observer, read, options) =>
      new Promise(resolve => new Observer(([entry]) => resolve(read(entry))).observe(box, options));
    const seen = [
      observe(ResizeObserver, entry => entry.contentRect.width),
      observe(IntersectionObserver, entry => entry.isIntersecting),
      observe(MutationObserver, entry => entry.attributeName, { attributes: true }),
    ];
    box.title = 'x';
    return Promise.all(seen).finally(() => box.remove());
  },
  async popup() {
    const popup = open('/popup', '_blank', 'width=200,height=200');
    return message(window).finally(() => popup.close());
  },
  sameSiteFrame: () => inFrame('/frame'),
  crossSiteFrame: () => inFrame(`${origin.replace('127.0.0.1', 'localhost')}/frame`),
  async history() {
    history.replaceState('before', '');
    history.pushState('after', '', '#after');
    history.back();
    return [(await next(window, 'popstate')).state, location.hash];
  },
  clipboard: () => navigator.clipboard.writeText('copied').then(() => navigator.clipboard.readText()),
  async media() {
    const canvas = document.createElement('canvas');
    const video = Object.assign(document.createElement('video'), { muted: true, srcObject: canvas.captureStream() });
    const painting = setInterval(() => canvas.getContext('2d').fillRect(0, 0, 5, 5), 20);
    await video.play().finally(() => clearInterval(painting));
    return [video.paused, video.videoWidth];
  },
  traces: () => [foreignChanges, Object.keys(window).filter(name => !globalsAtStart.has(name))],
};

// The probes only add and remove children of the body, so any other change is not the page's.
let foreignChanges = 0;
const watcher = new MutationObserver(records => {
  foreignChanges += records.filter(({ target, type }) => type === 'attributes' ? target.title !== 'x' : target !== document.body).length;
});
addEventListener('load', () => watcher.observe(document, { subtree: true, attributes: true, childList: true }));

async function probe(moment) {
  const results = {};
  rounds++;
  for (const [name, run] of Object.entries(probes)) {
    const stalled = new Promise(resolve => setTimeout(resolve, 15_000, 'STALLED'));
    results[name] = await Promise.race([stalled, (async () => run())().catch(error => `FAILED ${error}`)]);
    if (results[name] === 'STALLED') break;
  }
  report(`${location.search} ${moment} ${JSON.stringify(results)}`);
}
const globalsAtStart = new Set([...Object.keys(window), '0']);
