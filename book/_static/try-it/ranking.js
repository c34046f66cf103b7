// From features to ranked targets, as in rbmt/translation/lexical.py and ranking.py.
tryIt.ranking = (() => {
  const { add, sum } = tryIt.python;
  const { sources, rows, labels, head, head_unit, lengths } = tryIt.model;
  const { BLOCK_WEIGHTS } = tryIt.model.lexical_features;
  const { BIAS } = tryIt.model.ranking;

  const counts = rows.map((row) => tryIt.features.of(sources[row]));
  const members = lengths.map(() => []);
  labels.forEach((label, i) => members[label].push(i));

  const targetsWith = new Map();
  for (const own of members)
    for (const name of new Set(own.flatMap((i) => [...counts[i].keys()])))
      add(targetsWith, name, 1);

  const rarity = (name) =>
    1 + Math.log((members.length + 2) / ((targetsWith.get(name) ?? 0) + 2));

  // Each block of features gets its share of a vector of unit length.
  function vector(features) {
    const weighted = [...features].map(([name, value]) => [name, value * rarity(name)]);
    const energy = new Map();
    for (const [name, value] of weighted) add(energy, name[0], value ** 2);
    const total = sum([...energy.keys()].map((block) => BLOCK_WEIGHTS.get(block)));
    const scale = (block) => Math.sqrt(BLOCK_WEIGHTS.get(block) / total / energy.get(block));
    return weighted.map(([name, value]) => [name, value * scale(name[0])]);
  }

  const holders = new Map([...targetsWith.keys()].map((name) => [name, []]));
  counts.forEach((features, i) => {
    for (const [name, value] of vector(features)) holders.get(name).push([i, value]);
  });

  // The best targets, each with its sources nearest first, and the evidence for the first.
  function match(text, top) {
    const similarities = rows.map(() => 0);
    let known = 0;
    for (const [name, value] of vector(tryIt.features.of(text))) {
      if (!holders.has(name)) continue;
      known += value ** 2;
      for (const [i, weight] of holders.get(name)) similarities[i] += value * weight;
    }
    const ranked = members
      .map((own, label) => ({
        score: head_unit * sum(similarities.map((value, i) => (value + BIAS) * head[i][label])),
        similarity: sum(own.map((i) => similarities[i])) / lengths[label],
        rows: [...own].sort((a, b) => similarities[b] - similarities[a]).map((i) => rows[i]),
      }))
      .sort((a, b) => b.score - a.score);
    const [first, second] = ranked;
    const evidence = { gap: first.score - second.score, similarity: first.similarity, known };
    return { ranked: ranked.slice(0, top), evidence };
  }

  return { match };
})();
