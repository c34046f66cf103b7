// Refuse a match that would misstate the query, as in rbmt/translation/guards.py.
tryIt.objection = (() => {
  const { both, cached, common, meet, same, union, within, without } = tryIt.python;
  const { MAX_EXAMPLES, SHORT, STOP_WORDS } = tryIt.model.guards;
  const known = tryIt.model.guard_words;
  const UNSURE = union(known.NO_OPPOSITES, STOP_WORDS, known.PARTICLES.keys());
  const keysOf = (map) => new Set(map.keys());

  function objection(query, examples) {
    const asked = tryIt.read(query);
    const given = examples.slice(0, MAX_EXAMPLES).map(tryIt.read);
    const twins = twinsOf(asked, given);
    return [time, number, negation, opposite]
      .reduce((found, guard) => found ?? guard(asked, given, twins), null);
  }

  // The examples, if any, whose content words the query all but copies.
  function twinsOf(asked, given) {
    const shared = given.map((example) => both(asked.content, example.content).size);
    const gaps = given.map((e, i) => asked.content.size + e.content.size - 2 * shared[i]);
    const least = Math.min(...gaps);
    return given.filter((_, i) => gaps[i] === least && least <= 2 && shared[i] >= least - 1);
  }

  function negation(asked, given, twins) {
    if (denies(asked, given, twins))
      return `negation: the query says '${asked.negation}' where the match does not`;
    let dropped = !asked.negation && given.every((e) => denies(e, [asked], []));
    if (!dropped && twins.length && twins.every((twin) => reverses(twin, asked))) {
      const denied = union(...twins.map((twin) => twin.denied));
      dropped = same(asked.content, twins[0].content)
        || !given.some((e) => !e.negation && meet(denied, e.affirmed));
    }
    const word = (twins[0] ?? given[0]).negation;
    return dropped ? `negation: the match says '${word}' where the query does not` : null;
  }

  function denies(negative, others, twins) {
    if (!negative.negation) return false;
    if (twins.length && twins.every((twin) => reverses(negative, twin))) return true;
    const affirming = others.filter((other) => reverses(negative, other)).length;
    if (others.some((other) => other.negation)) {
      const doubted = union(...others.map((other) => without(other.content, other.affirmed)));
      return 2 * affirming >= others.length && !meet(negative.denied, doubted);
    }
    if (2 * affirming >= others.length) return true;
    return negative.content.size <= SHORT
      && (affirming > 0 || others.every((other) => within(other.implied, negative.implied)))
      && !deniesAnOpposite(negative, others);
  }

  // Whether the first sentence denies something that the other affirms.
  function reverses(negative, other) {
    if (same(negative.content, other.content) && negative.negations !== other.negations)
      return negative.negations > other.negations;
    const affirmed = without(other.affirmed, union(other.denied, negative.affirmed));
    if (!meet(negative.denied, affirmed)) return false;
    if (other.negation) return meet(other.denied, negative.affirmed);
    return within(other.implied, negative.implied);
  }

  function deniesAnOpposite(negative, others) {
    const said = union(...others.flatMap((other) => [...other.words.keys()].map(forms)));
    return [...negative.words].some(([word, no]) => no && meet(opposites(word), said));
  }

  function number(asked, given, twins) {
    const usual = (stated, states) => 2 * stated.length >= given.length || twins.some(states);
    const stated = given.map((example) => example.numbers).filter((set) => set.size);
    if (stated.length && usual(stated, (twin) => twin.numbers.size)) {
      const missing = without(common(stated), asked.numbers);
      const others = without(asked.numbers, union(...stated));
      const essential = stated.length === given.length && !same(missing, new Set(["1"]));
      if (missing.size && (others.size || essential))
        return different("number", others.size ? others : asked.numbers, missing);
    }
    for (const [unit, value] of asked.counts) {
      const counts = (example) => example.counts.has(unit);
      const values = given.filter(counts).map((example) => example.counts.get(unit));
      if (usual(values, counts) && new Set(values).size === 1 && values[0] !== value)
        return different("number", [value], values);
    }
    const [ours, ...theirs] = [asked, ...twins].map(durations);
    const differ = (units) => units.size && !meet(units, ours);
    return ours.size && twins.length && theirs.every(differ)
      ? different("unit", ours, theirs[0])
      : null;
  }

  const durations = (reading) =>
    new Set([...reading.counts.keys()].flatMap((unit) => known.DURATIONS.get(unit) ?? []));

  function time(asked, given, twins) {
    for (const [kind, field] of [["time of day", "times"], ["day", "days"]]) {
      const ours = asked[field];
      const stated = given.map((example) => example[field]).filter((map) => map.size);
      if (!ours.size || !stated.length || stated.some((map) => meet(ours.keys(), map))) continue;
      const usual = 2 * stated.length >= given.length
        || twins.some((twin) => twin.times.size || twin.days.size);
      if (usual && common(stated.map(keysOf)).size)
        return different(kind, ours.values(), stated[0].values());
    }
    return null;
  }

  function different(kind, ours, theirs) {
    const listed = (values) => [...new Set(values)].sort().join(", ") || "none";
    return `different ${kind}: the query has ${listed(ours)} where the match has ${listed(theirs)}`;
  }

  // Refuse what opposes every twin, or half the examples and agrees with none.
  function opposite(asked, given, twins) {
    for (const [examples, needed] of [[twins, twins.length], [given, given.length / 2]]) {
      const clashes = examples.map((e) => clash(asked, e, examples)).filter(Boolean);
      if (clashes.length && clashes.length >= needed) {
        const [ours, theirs] = clashes[0];
        return `opposites: the query says '${ours}' where the match says '${theirs}'`;
      }
    }
    return null;
  }

  function clash(asked, example, others) {
    for (const pair of [...asked.particles].sort()) {
      const [particle, neighbour] = pair.split(" ");
      const contrary = known.PARTICLES.get(particle);
      if (without(example.particles, asked.particles).has(`${contrary} ${neighbour}`)
        && !others.some((other) => other.particles.has(pair))) return [particle, contrary];
    }
    for (const [word, no] of asked.words) {
      for (const form of [...opposites(word)].sort()) {
        const said = wordFor(example, form, no);
        if (!said || wordFor(asked, form, no) || remedy(word, said, asked, example)) continue;
        const agrees = (other) => [...forms(word)].some((own) => wordFor(other, own, no));
        if (!others.some(agrees)) return [word, said];
      }
    }
    return null;
  }

  // The last word of a sentence that has this dictionary form, negated or not.
  const wordFor = (reading, form, negated) =>
    [...reading.words].findLast(([word, no]) => no === negated && forms(word).has(form))?.[0];

  // A comparative may answer its opposite: "too cold" asks for "warmer".
  function remedy(ours, theirs, asked, example) {
    const comparative = (word) => word.endsWith("er") && forms(word).size > 1;
    if (comparative(ours) === comparative(theirs)) return false;
    return (comparative(ours) ? example : asked).words.has("too");
  }

  const forms = cached((word) => union([word], tryIt.wordnet.baseForms(word)));

  const opposites = cached((word) => {
    const listed = known.OPPOSITES
      .map((sides) => sides.map((side) => side.split(" ")))
      .flatMap(([left, right]) => [[left, right], [right, left]])
      .flatMap(([ours, theirs]) => (meet(ours, forms(word)) ? theirs : []));
    if (meet(forms(word), UNSURE)) return new Set(listed);
    const prefixed = [`un${word}`, word.replace(/^un/, "")].filter((other) => other !== word);
    return union(listed, without(union(tryIt.wordnet.antonyms(word), prefixed), UNSURE));
  });

  return objection;
})();
