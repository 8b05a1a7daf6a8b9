// A model counts in code points, and a JavaScript string in UTF-16 units.

/** @param {string} text */
export function codePoints(text) {
  const points = new Int32Array(text.length);
  let count = 0;
  for (let at = 0; at < text.length; count++) {
    points[count] = /** @type {number} */ (text.codePointAt(at));
    at += unitsOf(points[count]);
  }
  return count < points.length ? points.subarray(0, count) : points;
}

/**
 * Turns places in code points into string indices. The places must not fall.
 * @param {Int32Array} points
 * @returns {(place: number) => number}
 */
export function stringIndexer(points) {
  let passed = 0;
  let index = 0;
  return (place) => {
    while (passed < place) index += unitsOf(points[passed++]);
    return index;
  };
}

/** @param {number} point */
function unitsOf(point) {
  return point > 0xffff ? 2 : 1;
}
