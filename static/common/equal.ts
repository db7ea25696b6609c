/** For plain data. The order of an object's keys counts, as it does in JSON. */
export const isEqual = (a: unknown, b: unknown) =>
  a === b || JSON.stringify(a) === JSON.stringify(b);
