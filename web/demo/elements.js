export const element = (id) => document.getElementById(id);

/** Children that are strings stay text. */
export function create(tag, fields, ...children) {
  const made = Object.assign(document.createElement(tag), fields);
  made.append(...children);
  return made;
}
