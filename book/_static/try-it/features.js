// A sentence's words and features, as in rbmt/translation/lexical_features.py.
tryIt.features = (() => {
  const { add, cached, casefold, fullMatch, pairwise, sum } = tryIt.python;
  const { INVISIBLE, IRREGULAR, NEGATED, STOP_WORDS, TOKEN } = tryIt.model.tokens;
  const { UNSPACED } = tryIt.model.lexical_features;
  const { PARTS_OF_SPEECH } = tryIt.model.wordnet;
  const net = tryIt.wordnet;

  function tokenize(sentence) {
    const text = casefold(sentence.normalize("NFKC").replace(INVISIBLE, ""));
    const spelled = (_, verb, can) => `${IRREGULAR.get(verb) ?? verb ?? can} not`;
    return text.replace(NEGATED, spelled).match(TOKEN) ?? [];
  }

  // A script without spaces gives overlapping pairs of characters.
  function words(sentence) {
    const tokens = tokenize(sentence);
    const unspaced = tokens.map((token) => fullMatch(UNSPACED, [...token][0]));
    return tokens.flatMap((token, i) => {
      if (unspaced[i] && unspaced[i + 1]) return token + tokens[i + 1];
      return unspaced[i] && unspaced[i - 1] ? [] : token;
    });
  }

  // The first letter of a unit or a feature names its block.
  function units(tokens) {
    const content = tokens.filter((token) => !STOP_WORDS.has(token));
    const heads = content.map((token) => [...token].slice(0, 4).join(""));
    const neighbours = tokens.length ? pairwise(["^", ...tokens, "$"]) : [];
    return new Set([
      ...tokens.map((token) => `L${token}`),
      ...content.map((token) => `S${token}`),
      ...neighbours.map(([a, b]) => `N${a} ${b}`),
      ...heads.flatMap((a, i) =>
        heads.slice(i + 1, i + 4).map((b) => (a < b ? `P${a} ${b}` : `P${b} ${a}`))),
    ]);
  }

  function letters(word) {
    const padded = [...` ${word} `];
    const runs = [2, 3, 4].flatMap((n) =>
      padded.slice(n - 1).map((_, start) => padded.slice(start, start + n).join("")));
    const found = new Map();
    for (const run of runs) add(found, run, runs.length ** -0.25);
    return [...found];
  }

  function senses(word) {
    const found = new Map();
    for (const pos of PARTS_OF_SPEECH) {
      net.senses(word, pos).forEach((sense, rank) => {
        const near = net.links(sense);
        const rings = [[[sense], 1], [near, 0.7], [near.flatMap(net.hypernyms), 0.5]];
        for (const [synsets, share] of rings)
          for (const synset of synsets) add(found, synset, share * 0.6 ** rank);
      });
    }
    const length = Math.sqrt(sum([...found.values()].map((weight) => weight ** 2)));
    return [...found].map(([synset, weight]) => [synset, weight / length]);
  }

  const ofUnit = cached((unit) => {
    const [block, text] = [unit[0], unit.slice(1)];
    const found = { L: letters, S: senses }[block]?.(text) ?? [[text, 1]];
    return found.map(([name, value]) => [block + name, value]);
  });

  function of(sentence) {
    const found = new Map();
    for (const unit of units(words(sentence)))
      for (const [name, value] of ofUnit(unit)) add(found, name, value);
    return found;
  }

  return { tokenize, senses, of };
})();
