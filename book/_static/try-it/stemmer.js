// The English Snowball (Porter2) stemmer, for lower-case words with no apostrophe.
tryIt.stem = (() => {
  const table = (text) => new Map(text.split(/\s+/).map((rule) => rule.split(">")));
  const IRREGULAR = table(`andes>andes atlas>atlas bias>bias cosmos>cosmos early>earli
    gently>gentl howe>howe idly>idl news>news only>onli singly>singl skies>sky skis>ski
    sky>sky ugly>ugli`);
  const LONG_ENDINGS = table(`tional>tion enci>ence anci>ance abli>able entli>ent
    izer>ize ization>ize ational>ate ation>ate ator>ate alism>al aliti>al alli>al
    fulness>ful fulli>ful ousli>ous ousness>ous iveness>ive iviti>ive biliti>ble bli>ble
    ogist>og ogi>og lessli>less li>`);
  const MIDDLE_ENDINGS = table(`tional>tion ational>ate alize>al icate>ic iciti>ic
    ical>ic ful> ness> ative>`);
  const LAST_ENDINGS = table(`al> ance> ence> er> ic> able> ible> ant> ement> ment> ent>
    ism> ate> iti> ous> ive> ize> ion>`);
  const ONLY_AFTER = new Map([["ogi", /l$/], ["li", /[cdeghkmnrt]$/], ["ion", /[st]$/]]);
  const PREFIX = /^(arsen|commun|emerg|gener|inter|later|organ|past|univers)/;
  const SHORT_SYLLABLE = /([^aeiouy][aeiouy][^aeiouywxY]|^[aeiouy][^aeiouy]|past)$/;

  // Where the region after the next vowel and consonant begins.
  function region(word, from) {
    const at = word.slice(from).search(/[aeiouy][^aeiouy]/);
    return at < 0 ? word.length : from + at + 2;
  }

  function singular(word) {
    if (word.endsWith("sses")) return word.slice(0, -2);
    if (/ie[sd]$/.test(word)) return word.slice(0, word.length > 4 ? -2 : -1);
    return /[aeiouy].*.s$/.test(word) && !/[su]s$/.test(word) ? word.slice(0, -1) : word;
  }

  function withoutTense(word, r1) {
    const [, base, ending] = word.match(/^(.*?)(eedly|eed|edly|ed|ingly|ing)$/) ?? [];
    if (!ending || /^(even|cann|inn|earr|herr|out)ing$/.test(word)) return word;
    if (ending.startsWith("eed"))
      return base.length < r1 || /^(succ|proc|exc)$/.test(base) ? word : `${base}ee`;
    if (/^[^aeiouy]ying$/.test(word)) return `${word[0]}ie`;
    if (!/[aeiouy]/.test(base)) return word;
    if (/(at|bl|iz)$/.test(base)) return `${base}e`;
    if (/([bdfgmnprt])\1$/.test(base))
      return /^[aeo]..$/.test(base) ? base : base.slice(0, -1);
    return base.length === r1 && SHORT_SYLLABLE.test(base) ? `${base}e` : base;
  }

  // Only the longest of the endings is tried.
  function replaced(word, endings, from) {
    const fitting = [...endings.keys()].filter((ending) => word.endsWith(ending));
    const [ending] = fitting.sort((a, b) => b.length - a.length);
    if (!ending) return word;
    const base = word.slice(0, -ending.length);
    const allowed = base.length >= from && (ONLY_AFTER.get(ending)?.test(base) ?? true);
    return allowed ? base + endings.get(ending) : word;
  }

  function withoutFinalLetter(word, r1, r2) {
    const base = word.slice(0, -1);
    if (base.length >= r2 && /(e|ll)$/.test(word)) return base;
    const silent = word.endsWith("e") && base.length >= r1 && !SHORT_SYLLABLE.test(base);
    return silent ? base : word;
  }

  return (original) => {
    if (IRREGULAR.has(original)) return IRREGULAR.get(original);
    if (original.length < 3) return original;
    let word = original.replace(/(^|[aeiouy])y/g, "$1Y"); // a y that is a consonant
    const r1 = word.match(PREFIX)?.[0].length ?? region(word, 0);
    const r2 = region(word, r1);
    word = withoutTense(singular(word), r1).replace(/(.[^aeiouy])[yY]$/, "$1i");
    word = replaced(word, LONG_ENDINGS, r1);
    word = replaced(word, MIDDLE_ENDINGS, word.endsWith("ative") ? r2 : r1);
    word = replaced(word, LAST_ENDINGS, r2);
    return withoutFinalLetter(word, r1, r2).replaceAll("Y", "y");
  };
})();
