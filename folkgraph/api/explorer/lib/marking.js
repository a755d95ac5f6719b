// Where in a sentence its claim stands.

const WORD = /[\p{L}\p{N}]+(?:['’][\p{L}]+)*/gu;

/** Enough of a word to know it in another form: "loves" and "love", "isn't" and "is". */
const rootOf = (word) => word.toLowerCase().replace(/n?['’]\w+$|(?<=\w\w)(s|es|ed|ing|e)$/, "");

const rootsOf = (text) => (text.match(WORD) ?? []).map(rootOf);

/** The sentence in three parts. The second is the shortest stretch that holds most of the claim's words. */
export function marked(sentence, { subject, predicate, object }) {
  // The group may have been named in an earlier sentence.
  const named = rootsOf(subject).some((root) => rootsOf(sentence).includes(root));
  const wanted = new Set(rootsOf(`${named ? subject : "they"} ${predicate} ${object ?? ""}`));
  const found = [...sentence.matchAll(WORD)].filter(([word]) => wanted.has(rootOf(word)));
  let best = { start: 0, end: 0, words: 0 };
  found.forEach(({ index: start }, first) => {
    const seen = new Set();
    for (const { 0: word, index } of found.slice(first)) {
      const [words, end] = [seen.add(rootOf(word)).size, index + word.length];
      if (words > best.words || (words === best.words && end - start < best.end - best.start))
        best = { start, end, words };
    }
  });
  return [sentence.slice(0, best.start), sentence.slice(best.start, best.end), sentence.slice(best.end)];
}
