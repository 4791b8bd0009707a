// Marks the tabs that are on the never-list, so that the user does not pick one in vain. The relay is what enforces the list.

/** @param {string} url @param {string} [list] Hosts, some with a port, with spaces between them. */
export function isRuledOut(url, list = '') {
  const { protocol, hostname, port } = new URL(url);
  const host = `.${hostname.replace(/\.$/, '')}`;
  const names = [host, `${host}:${port || (protocol === 'https:' ? 443 : 80)}`];
  return list.split(' ').some(entry => entry && names.some(name => name.endsWith(`.${entry}`)));
}
