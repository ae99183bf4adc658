// Search by whole words, folded as `memkit search` folds them. A test holds `stem` to memkit/text/words.py.
const STOP_WORDS = new Set(data.stopWords);
const USUAL_FORMS = new Map(Object.entries(data.usualForms));
const SHORTEST_TO_STEM = 4;
const SHORTEST_ADVERB = 7;
const SHORTEST_BY_ENDING = [["ing", 6], ["ed", 5], ["ion", 8], ["ment", 9]];
const SHORTEST_PREFIX = 3;
const INDEXED_AT_ONCE = 200;
const WEIGHTS = { title: 4, label: 2, text: 1 };
const RETIRED_SHARE = 0.4;
const UNSPACED = /[\u3040-\u9fff\uac00-\ud7af\u0e00-\u0e7f\u{20000}-\u{2ffff}]+/gu;

function withoutEnding(word) {
  if (word.length < SHORTEST_TO_STEM || !/^\p{L}+$/u.test(word)) return word;
  if (!/(ss|us|is)$/.test(word)) word = word.replace(/s$/, "");
  if (word.length >= SHORTEST_ADVERB) word = word.replace(/ly$/, "");
  const found = SHORTEST_BY_ENDING.find(([ending, shortest]) => word.length >= shortest && word.endsWith(ending));
  if (found) word = word.slice(0, -found[0].length);
  if (word.length >= SHORTEST_TO_STEM) word = word.replace(/e$/, "");
  if (word.length >= SHORTEST_TO_STEM) word = word.replace(/([^s])\1$/, "$1");
  return word.replace(/y$/, "i");
}

function stem(word) {
  const root = withoutEnding(word);
  return USUAL_FORMS.get(root) ?? root;
}

// In a script without spaces, each character and each pair of characters counts as a word.
function spaced(run) {
  const characters = [...run];
  const pairs = characters.slice(1).map((character, n) => characters[n] + character);
  return ` ${[...characters, ...pairs].join(" ")} `;
}

function wordsOf(text) {
  const isAscii = !/[^\x00-\x7f]/.test(text); // most text is, and is much quicker to split
  if (isAscii) return text.replaceAll("'", "").match(/[a-z0-9]+/gi) ?? [];
  const plain = text.normalize("NFKD").replace(/[\u0300-\u036f'’]/g, "").normalize("NFC");
  return plain.replace(UNSPACED, spaced).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
}

// "parseHTTPResponse" is also found by its parts.
function spellingsOf(word) {
  const parts = word.split(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u);
  return [...new Set([word, ...parts])].map((spelling) => spelling.toLowerCase());
}

function fieldsOf(note) {
  const body = (note.html ?? "").replace(/<[^>]*>|&[#\w]+;/g, " ");
  const quotes = (note.evidence ?? []).map((entry) => entry.sentence ?? entry.quote ?? "");
  const labels = [note.scope, note.client ?? "", ...(note.topics ?? []), ...(note.cues ?? []), ...(note.paths ?? [])];
  return [
    [WEIGHTS.title, note.title],
    [WEIGHTS.label, labels.join(" ")],
    [WEIGHTS.text, [note.id, note.type, body, ...quotes, note.guard ?? ""].join(" ")],
  ];
}

const index = {
  byStem: new Map(), // each note that has it, with the weight of the best place that it stands in
  stemsByWord: new Map(),
  spellings: new Set(),
  size: 0, // how many notes are in it so far
};

function learnWord(word) {
  if (!index.stemsByWord.has(word)) {
    const spellings = spellingsOf(word);
    for (const spelling of spellings) index.spellings.add(spelling);
    index.stemsByWord.set(word, spellings.map(stem));
  }
  return index.stemsByWord.get(word);
}

function addToIndex(notes) {
  for (const note of notes) {
    for (const [weight, text] of fieldsOf(note)) {
      for (const word of wordsOf(text)) {
        for (const root of learnWord(word)) {
          if (!index.byStem.has(root)) index.byStem.set(root, new Map());
          const holders = index.byStem.get(root);
          if (!holders.has(note)) holders.set(note, weight);
        }
      }
    }
  }
  index.size += notes.length;
}

// A little at a time, so that the page answers meanwhile and the first search seldom waits.
function indexInBackground() {
  addToIndex(data.notes.slice(index.size, index.size + INDEXED_AT_ONCE));
  if (index.size < data.notes.length) setTimeout(indexInBackground);
}

// A word that no note has may be half typed, so the words that start with it stand in.
function stemsFor(word) {
  const forms = [stem(word)];
  if (word.length > 1 && word.length < SHORTEST_TO_STEM) { // "PR" and "PRs" are too short for `stem`
    forms.push(...[`${word}s`, word.replace(/(?<=..)s$/, "")].filter((form) => !STOP_WORDS.has(form)));
  }
  const known = forms.filter((form) => index.byStem.has(form));
  if (known.length || word.length < SHORTEST_PREFIX) return known;
  return [...index.spellings].filter((spelling) => spelling.startsWith(word)).map(stem);
}

function holdersOf(word) {
  const holders = new Map();
  for (const root of new Set(stemsFor(word))) {
    for (const [note, weight] of index.byStem.get(root)) holders.set(note, Math.max(weight, holders.get(note) ?? 0));
  }
  return holders;
}

// The notes that have every word, the best first. If there are none, those that have some, and `partial` is true.
function search(query) {
  const typed = [...new Set(wordsOf(query.toLowerCase()))];
  if (!typed.length) {
    const signs = query.trim();
    return { notes: data.notes.filter((note) => !signs || note.title.includes(signs)), partial: false };
  }
  addToIndex(data.notes.slice(index.size));
  const telling = typed.filter((word) => !STOP_WORDS.has(word));
  const words = telling.length ? telling : typed;
  const tallies = new Map();
  for (const holders of words.map(holdersOf)) {
    const rarity = Math.log(1 + data.notes.length / holders.size);
    for (const [note, weight] of holders) {
      const tally = tallies.get(note) ?? { note, words: 0, score: 0 };
      tally.words += 1;
      tally.score += rarity * weight * (note.status === "active" ? 1 : RETIRED_SHARE);
      tallies.set(note, tally);
    }
  }
  const ranked = [...tallies.values()].sort((first, second) => second.words - first.words || second.score - first.score);
  const whole = ranked.filter((tally) => tally.words === words.length);
  const partial = !whole.length && ranked.length > 0;
  return { notes: (partial ? ranked : whole).map((tally) => tally.note), partial };
}
