// Shortening a player's or a card's name, in a way that still tells it apart from the others.

const FEWEST = 3; // letters
const SMALL_WORD = /^\p{Ll}{1,3}$/u; // A name is not cut at a word such as "the" or "van".

/**
 * The best form of a name that fits, and that could not stand for any of the others.
 * "Alexandria Montague" may become "A. Montague", "Montague" or "Monta…". If there is no such form,
 * the start of the name is followed by its number in the list.
 * @param {string} name
 * @param {string[]} names
 * @param {(text: string) => boolean} fits
 */
export function abbreviate(name, names, fits) {
  if (fits(name)) return name;
  const others = names.filter((other) => other !== name).map(formsOf);
  const own = [...formsOf(name)].find(
    (form) => !others.some((forms) => forms.has(form)) && fits(form),
  );
  const numbered = startsOf(name, 1).map((start) => `${start}…${names.indexOf(name) + 1 || ""}`);
  return own ?? numbered.find(fits) ?? numbered.at(-1) ?? name;
}

/** @type {Map<string, Set<string>>} */
const knownForms = new Map();

/**
 * All the ways to write a name, from the best to the worst: in whole words and initials, with its
 * end cut off, and with its middle cut out.
 * @param {string} name
 */
function formsOf(name) {
  const known = knownForms.get(name);
  if (known) return known;
  const words = [...name.matchAll(/[^\s-]+/g)].map(({ 0: text, index = 0 }) => ({
    text,
    start: index,
    end: index + text.length,
  }));
  const phrases = words.flatMap((first, from) =>
    words.slice(from).flatMap((last, more) => {
      const [phrase, next] = [name.slice(first.start, last.end), words[from + more + 1]];
      const dangles =
        (from > 0 && SMALL_WORD.test(first.text)) || (next && SMALL_WORD.test(last.text));
      if (phrase.length < FEWEST || dangles) return [];
      if (from > 0) return [phrase, `${[...words[0].text][0]}. ${phrase}`];
      return next && /^\p{Lu}/u.test(next.text)
        ? [phrase, `${phrase} ${[...next.text][0]}.`]
        : [phrase];
    }),
  );
  const forms = new Set([
    name,
    ...phrases.sort((a, b) => b.length - a.length),
    ...words.flatMap(({ start }) => startsOf(name.slice(start), FEWEST).map((text) => `${text}…`)),
    ...words.flatMap(({ text, end }) => {
      const ending = [...text].slice(-FEWEST).join("");
      return startsOf(name.slice(0, end - ending.length), 1).map((start) => `${start}…${ending}`);
    }),
  ]);
  knownForms.set(name, forms);
  return forms;
}

/**
 * The beginnings of a text, from the whole of it down to so many letters.
 * @param {string} text
 * @param {number} fewest
 */
const startsOf = (text, fewest) =>
  [...text]
    .map((_, at, letters) => letters.slice(0, at + 1).join(""))
    .slice(fewest - 1)
    .filter((start) => !/[\s-]$/.test(start))
    .reverse();
