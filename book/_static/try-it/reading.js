// What the guards see in one sentence, as in rbmt/translation/reading.py.
tryIt.read = (() => {
  const { casefold, fullMatch, isAlpha, strip } = tryIt.python;
  const { COMPOUND, CONTRACTION, FILLERS, HOUR, IDIOM } = tryIt.model.reading;
  const known = tryIt.model.guard_words;
  const { stem, numerals } = tryIt;

  function read(sentence) {
    const text = strip(casefold(sentence.replaceAll("´", "'").normalize("NFKC")))
      .replace(CONTRACTION, "$1 not")
      .replace(IDIOM, " ")
      .replace(/([\p{L}\p{N}_]+)-free(?![\p{L}\p{N}_])/gu, "non $1")
      .replace(COMPOUND, "$1 ");
    const keys = numerals.split(text);
    return {
      ...readTimes(text, keys),
      ...readNumbers(keys),
      ...readWords(keys.filter((key) => !"-'’".includes(key))),
    };
  }

  function readTimes(text, keys) {
    const [times, days] = [new Map(), new Map()];
    const note = (time, word) => {
      for (const part of known.TIMES_OF_DAY.get(time).split(" ")) times.set(part, word);
    };
    keys.forEach((key, i) => {
      const dated = known.BEFORE_NIGHT.has(keys[i - 1]) || known.DAYS.has(keys[i - 1]);
      if (known.TIMES_OF_DAY.has(key) && (key !== "night" || dated)) note(key, key);
      if (known.DAYS.has(key)) days.set(known.DAYS.get(key), key);
    });
    for (const [clock, hour] of text.matchAll(HOUR))
      if (!times.size && !["10", "11", "12"].includes(hour))
        note(hour < "12" ? "a.m." : "p.m.", clock);
    return { times, days };
  }

  function readNumbers(keys) {
    const [numbers, counts] = [new Set(), new Map()];
    keys.forEach((key, i) => {
      const after = keys[i + 1] ?? "";
      if (["a", "an"].includes(key) && !FILLERS.has(after)) counts.set(stem(after), "1");
    });
    for (let { value, first, stop } of numerals.numbers(keys)) {
      if (fullMatch(HOUR, keys[first]) && keys[first] >= "13")
        value = `${value.slice(0, 2) - 12}${value.slice(2)}`;
      numbers.add(value);
      const unit = keys.slice(stop, stop + 2).find((key) => key !== "-") ?? "";
      if (isAlpha(unit) && !FILLERS.has(unit) && !known.PARTICLES.has(unit))
        counts.set(stem(unit), value);
    }
    return { numbers, counts };
  }

  // A particle is kept with its neighbour, as "out check".
  function readWords(keys) {
    const [content, implied, denied, affirmed, particles] = Array.from(Array(5), () => new Set());
    const words = new Map();
    let [negation, negations, negated, awaited] = ["", 0, false, false];
    let [previous, particle] = ["", ""];
    keys.forEach((key, i) => {
      const before = keys[i - 1];
      if (known.CLAUSE_ENDS.has(key)) {
        negated = awaited = false;
        previous = particle = "";
      } else if (known.NEGATIONS.has(key)) {
        negated = awaited = true;
        negation = key;
        negations += 1;
      } else if (known.PARTICLES.has(key)) {
        particle = key === "to" && known.BEFORE_A_VERB.has(before) ? "" : key;
        if (previous && !["to", "from"].includes(key)) particles.add(`${key} ${previous}`);
      } else if (!FILLERS.has(key) && /^[\p{L}\p{N}{]/u.test(key)) {
        previous = stem(key);
        content.add(previous);
        if (awaited) denied.add(previous);
        else if (!negated) affirmed.add(previous);
        if (particle) particles.add(`${particle} ${previous}`);
        [awaited, particle] = [false, ""];
        negated &&= before !== "non";
      }
      if (isAlpha(key)) words.set(key, negated !== ["less", "least"].includes(before));
      if (known.IMPLIED_NEGATIONS.has(key)) implied.add(stem(key));
    });
    return { content, negation, negations, implied, denied, affirmed, words, particles };
  }

  return read;
})();
