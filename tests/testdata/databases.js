// A page's databases, with values that JSON cannot carry.
const resultOf = request =>
  new Promise(resolve => {
    request.onsuccess = () => resolve(request.result);
  });

function create(name, version, fill) {
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => fill(request.result);
  return resultOf(request);
}

window.createDatabases = async () => {
  await create('photos', 1, database => database.createObjectStore('all').put(new Blob(['x']), 1));
  await create('shop', 3, database => {
    const orders = database.createObjectStore('orders', { keyPath: 'id' });
    orders.createIndex('by', ['item', 'id'], { unique: true });
    orders.put({ id: 1, item: 'Tea' });
    const odd = { at: new Date(5), none: undefined, big: 1n, bytes: new Uint8Array([1, 2]), map: new Map([[1, new Set([NaN])]]) };
    database.createObjectStore('odd').put(Object.assign(odd, { self: odd, list: [odd.map] }), new Date(7));
  });
};

window.changeDatabase = async () => {
  const database = await resultOf(indexedDB.open('shop'));
  await resultOf(database.transaction('orders', 'readwrite').objectStore('orders').put({ id: 2, item: 'Rye' }));
};

window.describeDatabase = async () => {
  const database = await resultOf(indexedDB.open('shop'));
  const transaction = database.transaction(['orders', 'odd']);
  const orders = await resultOf(transaction.objectStore('orders').index('by').getAllKeys());
  const odd = await resultOf(transaction.objectStore('odd').get(new Date(7)));
  const parts = [odd.at.getTime(), 'none' in odd, typeof odd.big, odd.bytes, odd.map.get(1).has(NaN), odd.self === odd];
  parts.push(odd.list[0] === odd.map);
  return `v${database.version} orders ${orders} odd ${parts}`;
};
