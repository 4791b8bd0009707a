// Hands a large response body to the relay in pieces. The browser gives it only whole, and one message of that size would
// hold up every other tab and multiply in the relay's memory.

/** A multiple of four, so that each piece of base64 decodes alone. */
const PIECE = 1 << 20;
const ABANDONED_MS = 30_000;

/** @typedef {{body: string, base64Encoded: boolean}} Body */

/** The body that each tab's relay is part of the way through. @type {Map<object, {id: string, whole: Body, timer: number}>} */
const held = new Map();

/**
 * @param {object} tab
 * @param {{requestId: string, pieceAt: number}} params
 * @param {() => Promise<unknown>} fetchWhole
 * @returns {Promise<Body & {next: number}>} `next` is 0 after the last piece
 */
export async function bodyPiece(tab, { requestId: id, pieceAt }, fetchWhole) {
  const earlier = held.get(tab);
  clearTimeout(earlier?.timer);
  held.delete(tab);
  const whole = pieceAt > 0 && earlier?.id === id ? earlier.whole : /** @type {Body} */ (await fetchWhole());
  let end = pieceAt + PIECE;
  if ((whole.body.codePointAt(end - 1) ?? 0) > 0xffff) end++;
  const next = end < whole.body.length ? end : 0;
  if (next) held.set(tab, { id, whole, timer: setTimeout(() => held.delete(tab), ABANDONED_MS) });
  return { body: whole.body.slice(pieceAt, end), base64Encoded: whole.base64Encoded, next };
}
