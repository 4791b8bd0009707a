// What the file system APIs give for a file on disk, made for one that exists only in memory. Both can only be read.

/**
 * An object that passes for one of a built-in class, and whose methods do not keep it from being cloned.
 * @param {object} prototype @param {object} members
 */
const posingAs = (prototype, members) => Object.create(Object.create(prototype, Object.getOwnPropertyDescriptors(members)));

const readOnly = () => new DOMException('The file was given for reading only.', 'NotAllowedError');

/** @param {File} file @returns {FileSystemFileHandle} */
export function handleOf(file) {
  /** @param {{mode?: string}} [options] */
  const permission = async options => (options?.mode === 'readwrite' ? 'denied' : 'granted');
  const handle = posingAs(FileSystemFileHandle.prototype, {
    kind: 'file',
    name: file.name,
    getFile: async () => file,
    isSameEntry: async (/** @type {unknown} */ other) => other === handle,
    queryPermission: permission,
    requestPermission: permission,
    createWritable: () => Promise.reject(readOnly()),
  });
  return handle;
}

/** @param {File} file @returns {FileSystemFileEntry} */
export function entryOf(file) {
  /** @param {unknown} result @returns {(callback?: (result: unknown) => void) => void} */
  const callingBack = result => callback => void setTimeout(() => callback?.(result));
  /** @param {unknown} _ @param {(error: unknown) => void} [fail] */
  const refuse = (_, fail) => callingBack(readOnly())(fail);
  return posingAs(Object.prototype, {
    isFile: true,
    isDirectory: false,
    name: file.name,
    fullPath: `/${file.name}`,
    file: callingBack(file),
    getMetadata: callingBack({ size: file.size, modificationTime: new Date(file.lastModified) }),
    getParent: refuse,
    createWriter: refuse,
  });
}
