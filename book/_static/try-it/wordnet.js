// Look-ups in the exported part of WordNet, as in rbmt/text/wordnet.py.
tryIt.wordnet = (() => {
  const { PARTS_OF_SPEECH, RULES } = tryIt.model.wordnet;
  const table = tryIt.model.lexicon;

  // Undoes the packing that rbmt/study/export.py describes.
  const entries = new Map();
  const parts = table.parts.split(" ");
  let [word, position, unused] = ["", 0, 0];
  for (const [, mark, rest] of table.words.matchAll(/([A-Z])([^A-Z]*)/g)) {
    word = word.slice(0, mark.charCodeAt(0) - "A".charCodeAt(0)) + rest;
    const entry = { parts: parts[entries.size], synsets: [] };
    for (const end = position + entry.parts.length; position < end; position++) {
      const back = table.senses[position];
      entry.synsets.push(back ? unused - back : unused++);
    }
    entries.set(word, entry);
  }

  const related = table.one_way.map((steps, synset) => steps.map((step) => synset - step));
  table.mutual.forEach((steps, synset) => {
    for (const step of steps) {
      related[synset].push(synset - step);
      related[synset - step].push(synset);
    }
  });

  function lookUp(word, pos) {
    const bases = table.exceptions.get(`${pos} ${word}`) ?? RULES.get(pos)
      .filter(([ending]) => word.endsWith(ending))
      .map(([ending, replacement]) => word.slice(0, -ending.length) + replacement);
    return [...new Set([word, ...bases])]
      .filter((form) => entries.get(form)?.parts.includes(pos));
  }

  function senses(word, pos) {
    const found = lookUp(word, pos).flatMap((form) => {
      const { parts, synsets } = entries.get(form);
      return synsets.filter((_, i) => parts[i] === pos);
    });
    return [...new Set(found)];
  }

  const inEachPart = (find) => new Set([...PARTS_OF_SPEECH].flatMap(find));
  const hypernyms = (synset) => table.hypernyms[synset];

  return {
    senses,
    hypernyms,
    links: (synset) => [...hypernyms(synset), ...related[synset]],
    baseForms: (word) => inEachPart((pos) => lookUp(word, pos)),
    antonyms: (word) => inEachPart((pos) =>
      lookUp(word, pos).flatMap((form) => table.antonyms.get(`${pos} ${form}`) ?? [])),
  };
})();
