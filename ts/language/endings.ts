import { featuresOf, isVowel, PHONE_CLASSES } from './phones.js';
import { pronunciationOf, symbolsOf } from './pronunciation.js';
import type { Pronunciation } from './word.js';

/** A word seen as another word and a regular ending. */
export interface Derivation {
  stem: string;
  inflect(stem: Pronunciation): Pronunciation;
}

function isUnvoiced(phone: string): boolean {
  const features = featuresOf(phone);
  return features?.kind === 'consonant' && !features.voiced;
}

function sSound(last: string): string {
  if (PHONE_CLASSES.sibilant.includes(last)) return 'IH0 Z';
  return isUnvoiced(last) ? 'S' : 'Z';
}

const syllabic = (phone: string) => (last: string) => (isVowel(last) ? phone : `AH0 ${phone}`);

/** Each ending's phones, given the stem's last phone. */
const CLITICS: [string, (last: string) => string][] = [
  ["'s", sSound],
  ["'ll", syllabic('L')],
  ["'d", syllabic('D')],
  ["'ve", syllabic('V')],
  ["'re", () => 'ER0'],
  ["n't", (last) => `${syllabic('N')(last)} T`],
];

function dropG({ phones, stress }: Pronunciation): Pronunciation {
  return { phones: phones.at(-1) === 'NG' ? phones.with(-1, 'N') : phones, stress };
}

/** How a possessive, a contraction or a dropped g is made from a word without it. */
export function derivationOf(word: string): Derivation | undefined {
  if (/..in'$/.test(word)) return { stem: `${word.slice(0, -1)}g`, inflect: dropG };
  const bare = word.endsWith("'") ? word.slice(0, -1) : word.replace(/^'/, '');
  if (bare !== word && bare !== '') return { stem: bare, inflect: (stem) => stem };
  const clitic = CLITICS.find(([ending]) => word.length > ending.length && word.endsWith(ending));
  if (!clitic) return undefined;
  const [ending, sound] = clitic;
  return {
    stem: word.slice(0, -ending.length),
    inflect: (stem) =>
      pronunciationOf([...symbolsOf(stem), ...sound(stem.phones.at(-1)!).split(' ')]),
  };
}
