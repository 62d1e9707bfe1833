// Reading the page's data, and wording numbers and lists.

// unpack gives the text of a block of data, which is gzipped and in base 64.
function unpack(block) {
  const binary = atob(document.scripts[block].textContent), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

const number = new Intl.NumberFormat("en-US").format;
const count = (n, noun, nouns = noun + "s") => `${number(n)} ${n === 1 ? noun : nouns}`;
const percent = (part, whole) => (part > 0 && part < whole / 100 ? "under 1%" : `${Math.round((100 * part) / whole)}%`);
const phrases = (...parts) => parts.filter(Boolean).join(", ");
const few = (names, limit) => names.slice(0, limit).join(", ") + (names.length > limit ? ` and ${number(names.length - limit)} more` : "");

// owner is where code came from, by a dSYM or a link map.
const owner = (origin) => origin && (origin.name ? `${origin.kind} ${origin.name}` : origin.file);
