// One session that uses every tool. A target written as a line of the snapshot is replaced by its ref.
export const pages = {
  '/': `<title>Shop</title><h1>Shop</h1><nav aria-label="Aisles"><ul><li><a href="/two">Teas</a></ul></nav>
    <label>Name <input id="buyer"></label><label><input type="checkbox"> Gift</label>
    <select aria-label="Size"><option value="s">Small<option value="l">Large</select>
    <input type="range" aria-label="Strength"><button data-testid="save" onclick="console.log('saved'); fetch('/api')">Save</button>
    <button onclick="this.title = confirm('Sure?')">It's "gone"</button><input type="file" aria-label="Receipt">
    <ul aria-label="Fruit"><li>Apple<li>Pear</ul><button draggable="true">Parcel</button>
    <button ondragover="event.preventDefault()" ondrop="event.preventDefault()">Van</button>
    <iframe title="Till" srcdoc="<h2>Receipt</h2><p>Paid in full</p><button>Print</button>"></iframe>`,
  '/two': '<title>Teas</title><h1>Teas</h1>',
  '/api': (_, response) => response.writeHead(200, { 'content-type': 'application/json' }).end('{"stock":3}'),
  '/down': (_, response) =>
    response.writeHead(503, { 'content-type': 'text/html' }).end('<link rel="icon" href="data:,"><h1>Later</h1>'),
};

export const files = { 'note.txt': 'Fragile', 'secrets.env': 'PIN=4711-0815' };

const line = text => ({ line: text });
const [name, gift, size, save] = ['textbox "Name"', 'checkbox "Gift"', 'combobox "Size"', 'button "Save"'].map(line);

const calls = url => [
  ['navigate', { url: `${url}/down` }],
  ['navigate', { url: `${url}/two` }],
  ['navigate_back', {}],
  ['navigate', { url }],
  ['click', { target: save }],
  ['click', { target: line('gone'), button: 'right', modifiers: ['Shift'] }],
  ['click', { target: line('heading "Shop"'), doubleClick: true }],
  ['click', { target: line('button "Print"') }],
  ['click', { target: 'h1' }],
  ['click', { target: `getByRole('heading', { name: /sh.p/i, level: 1 })` }],
  ['click', { target: `getByRole('listitem').filter({ hasText: 'Pear' }).first()` }],
  ['hover', { target: `getByText('Apple', { exact: true })` }],
  ['hover', { target: `locator('li').filter({ has: getByRole('link') }).or(getByTitle('none')).nth(0)` }],
  ['type', { target: name, text: `Ada "L" \\ it's` }],
  ['type', { target: name, text: 'PIN', submit: true }],
  ['type', { target: name, text: 'ab', slowly: true }],
  ['press_key', { key: 'Control+a' }],
  ['select_option', { target: size, values: ['l'] }],
  [
    'fill_form',
    {
      fields: [
        { name: 'Name', type: 'textbox', target: name, value: 'Grace' },
        { name: 'Gift', type: 'checkbox', target: gift, value: 'true' },
        { name: 'Size', type: 'combobox', target: size, value: 'Small' },
        { name: 'Strength', type: 'slider', target: line('slider "Strength"'), value: '70' },
      ],
    },
  ],
  ['drag', { startTarget: line('button "Parcel"'), endTarget: line('button "Van"') }],
  ['drop', { target: line('button "Van"'), data: { 'text/plain': 'Tea' } }],
  ['mouse_move_xy', { x: 5, y: 6 }],
  ['mouse_down', {}],
  ['mouse_up', {}],
  ['mouse_down', { button: 'right' }],
  ['mouse_up', { button: 'right' }],
  ['mouse_click_xy', { x: 5, y: 6 }],
  ['mouse_click_xy', { x: 5, y: 6, clickCount: 2, delay: 1 }],
  ['mouse_drag_xy', { startX: 1, startY: 2, endX: 3, endY: 4 }],
  ['mouse_wheel', { deltaX: 0, deltaY: 10 }],
  ['resize', { width: 900, height: 700 }],
  ['emulate_media', { colorScheme: 'dark' }],
  ['wait_for', { text: 'Apple' }],
  ['wait_for', { textGone: 'Plum' }],
  ['wait_for', { time: 0.1 }],
  ['verify_element_visible', { role: 'heading', accessibleName: 'Shop' }],
  ['verify_element_visible', { role: 'heading', accessibleName: 'Receipt' }],
  ['verify_text_visible', { text: 'Apple' }],
  ['verify_text_visible', { text: 'Paid in full' }],
  ['verify_list_visible', { element: 'Fruit', target: line('list "Fruit"'), items: ['Apple', 'Pear'] }],
  ['verify_value', { type: 'textbox', element: 'Name', target: name, value: 'Grace' }],
  ['verify_value', { type: 'checkbox', element: 'Gift', target: gift, value: 'true' }],
  ['generate_locator', { target: line('button "Print"') }],
  ['evaluate', { function: '() => document.title' }],
  ['evaluate', { function: '() => ({ sizes: [1, 2] })' }],
  ['evaluate', { function: '() => ({ none: undefined })' }],
  ['evaluate', { function: 'e => e.id', target: name }],
  ['take_screenshot', { filename: 'page.png' }],
  ['take_screenshot', { filename: 'save.jpeg', type: 'jpeg', target: save }],
  ['pdf_save', { filename: 'page.pdf' }],
  ['click', { target: line('button "Receipt"') }],
  ['file_upload', { paths: ['note.txt'] }],
  ['click', { target: line('gone') }],
  ['handle_dialog', { accept: true }],
  ['highlight', { target: save }],
  ['hide_highlight', {}],
  ['cookie_set', { name: 'k', value: 'v' }],
  ['cookie_get', { name: 'k' }],
  ['cookie_list', {}],
  ...['localstorage', 'sessionstorage'].flatMap(area => [
    [`${area}_set`, { key: 'k', value: 'v' }],
    [`${area}_get`, { key: 'k' }],
    [`${area}_list`, {}],
    [`${area}_delete`, { key: 'k' }],
    [`${area}_clear`, {}],
  ]),
  ['storage_state', { filename: 'state.json' }],
  ['cookie_delete', { name: 'k' }],
  ['cookie_clear', {}],
  ['set_storage_state', { filename: 'state.json' }],
  ['route', { pattern: '**/mock', status: 201, body: 'Mocked' }],
  ['route_list', {}],
  ['unroute', { pattern: '**/mock' }],
  ['unroute', {}],
  ['network_state_set', { state: 'offline' }],
  ['network_state_set', { state: 'online' }],
  ['run_code_unsafe', { code: 'async page => page.title()' }],
  ['snapshot', {}],
  ['snapshot', { depth: 1 }],
  ['snapshot', { depth: 2 }],
  ['snapshot', { depth: 1, target: line('navigation "Aisles"') }],
  ['find', { text: 'Pear' }],
  ['find', { regex: '/(?<=: )pear/i' }],
  ['console_messages', { level: 'info' }],
  ['network_requests', { static: false }],
  ['network_request', { index: 5, part: 'response-body' }],
  ['tabs', { action: 'new', url: `${url}/two` }],
  ['tabs', { action: 'list' }],
  ['tabs', { action: 'select', index: 0 }],
  ['tabs', { action: 'close', index: 1 }],
  ['close', {}],
];

async function withRefs(server, value) {
  if (value?.line) {
    const { Snapshot } = (await server.call('snapshot')).sections;
    return Snapshot.split('\n')
      .find(text => text.includes(value.line))
      .match(/\[ref=(\w+)\]/)[1];
  }
  if (typeof value !== 'object') return value;
  const copy = Array.isArray(value) ? [] : {};
  for (const [key, inner] of Object.entries(value)) copy[key] = await withRefs(server, inner);
  return copy;
}

/** Makes the calls in turn. Each is named by its tool, and by how often that has been called. */
export async function* record(server, url) {
  const counts = {};
  for (const [tool, args] of calls(url)) {
    counts[tool] = (counts[tool] ?? 0) + 1;
    yield { name: `${tool} #${counts[tool]}`, tool, reply: await server.call(tool, await withRefs(server, args)) };
  }
}
