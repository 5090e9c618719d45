import type { Pronunciation } from './word.js';

/** Indices into a pronunciation's phones: the onset is [start, nucleus), the coda (nucleus, end). */
export interface Syllable {
  start: number;
  nucleus: number;
  end: number;
  stress: number;
}

const CLUSTERS = new Set(
  (
    'P R,T R,K R,B R,D R,G R,F R,TH R,SH R,P L,K L,B L,G L,F L,S L,T W,K W,D W,G W,S W,TH W,HH W,' +
    'P Y,K Y,B Y,G Y,F Y,V Y,M Y,HH Y,S P,S T,S K,S F,S M,S N,' +
    'S P R,S T R,S K R,S P L,S K L,S K W,S P Y,S K Y'
  ).split(','),
);

function canStartSyllable(consonants: readonly string[]): boolean {
  return consonants.length === 1 ? consonants[0] !== 'NG' : CLUSTERS.has(consonants.join(' '));
}

/**
 * Splits by maximal onset: each vowel takes as many of the consonants before it as can start an
 * English word. A word with no vowel ("shh") is one stressed syllable round its last phone.
 */
export function syllablesOf({ phones, stress }: Pronunciation): Syllable[] {
  const syllables: Syllable[] = [];
  stress.forEach((level, nucleus) => {
    if (level === null) return;
    const previous = syllables.at(-1);
    let start = 0;
    if (previous) {
      start = previous.nucleus + 1;
      while (start < nucleus && !canStartSyllable(phones.slice(start, nucleus))) start++;
      previous.end = start;
    }
    syllables.push({ start, nucleus, end: phones.length, stress: level });
  });
  if (syllables.length > 0) return syllables;
  return [{ start: 0, nucleus: phones.length - 1, end: phones.length, stress: 1 }];
}
