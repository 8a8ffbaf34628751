// What outlives the browser: a name and the latest seats. Storage may be blocked, full or damaged.

/** @typedef {{room: string, token: string, label: string}} Seat */

const MAX_SEATS = 50;

/** @param {string} key @returns {unknown} */
export function load(key) {
  try {
    return JSON.parse(localStorage.getItem(`ttt.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value */
export function save(key, value) {
  try {
    localStorage.setItem(`ttt.${key}`, JSON.stringify(value));
  } catch {
    // The tab's history still holds its seat.
  }
}

/** Newest first. @returns {Seat[]} */
export function seats() {
  const stored = load("seats");
  return Array.isArray(stored) ? stored.filter((seat) => seat?.room && seat.token) : [];
}

/** @param {string} [token] */
const seatsBut = (token) => seats().filter((seat) => seat.token !== token);

/** @param {Seat} seat */
export const remember = (seat) => save("seats", [seat, ...seatsBut(seat.token)].slice(0, MAX_SEATS));

/** @param {string} [token] */
export const forget = (token) => save("seats", seatsBut(token));
