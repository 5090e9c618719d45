import { pronunciationOf } from './pronunciation.js';
import type { Pronunciation } from './word.js';

const SHORT_VOWELS: Record<string, string> = { a: 'AE1', e: 'EH1', i: 'IH1', o: 'AA1', u: 'AH1' };
const LONG_VOWELS: Record<string, string> = { a: 'EY1', e: 'IY1', i: 'AY1', o: 'OW1', u: 'UW1' };

/** Any other consonant's phone is its capital. */
const CONSONANTS: Record<string, string> = {
  c: 'K',
  ch: 'CH',
  ck: 'K',
  h: 'HH',
  j: 'JH',
  ng: 'NG',
  nk: 'NG K',
  qu: 'K W',
  sh: 'SH',
  tch: 'CH',
  th: 'TH',
  wh: 'W',
  x: 'K S',
};

const ONSET = '[b-df-hj-npr-tv-z]|[cstw]h|qu|[bcfgps]l|[bcdfgpt]r|s[ckmnptw]|s[cpt]r|spl|[dt]w';
const CODA = '[bdfgj-npstvxz]|ff|ll|ss|zz|ck|t?ch|[st]h|n[dgkt]|mp|s[kpt]|[flp]t|l[fmp]';
const SYLLABLE = new RegExp(`^(${ONSET})?([aeiou])(?:(${CODA})|([bdfklmnptvz])e)$`);

function phonesOf(consonants: string): string[] {
  const units = consonants.replace(/(.)\1/, '$1').match(/t?ch|ck|n[gk]|qu|[stw]h|./g) ?? [];
  return units.flatMap((unit) => (CONSONANTS[unit] ?? unit.toUpperCase()).split(' '));
}

/**
 * One regular syllable as children are taught to sound it out: "wug", "shap", "fike". Trees grown
 * on a dictionary full of foreign names are least sure on just these, the words of decoding tests.
 */
export function soundedOut(spelling: string): Pronunciation | undefined {
  const match = SYLLABLE.exec(spelling);
  if (!match) return undefined;
  const [, onset = '', vowel, coda, beforeSilentE] = match;
  const nucleus = (coda ? SHORT_VOWELS : LONG_VOWELS)[vowel];
  return pronunciationOf([...phonesOf(onset), nucleus, ...phonesOf(coda ?? beforeSilentE)]);
}
