import type { ConsonantFeatures, VowelFeatures } from '../language/phones.js';
import type { Site } from './sites.js';

/** A question about a site. Its answer is a label, or a count that the trees treat as ordered. */
export type Feature =
  | { kind: 'categorical'; of: (site: Site) => string }
  | { kind: 'numeric'; of: (site: Site) => number };

/** The answer where a question does not apply, such as the height of a consonant. */
const NONE = '-';
/** The answer about a neighbour that lies beyond a phrase break. */
const BREAK = '#';
/** Longer stretches are too rare to tell apart. */
const MOST_COUNTED = 30;

const label = (of: (site: Site) => string | boolean): Feature => ({
  kind: 'categorical',
  of: (site) => String(of(site)),
});

const count = (of: (site: Site) => number): Feature => ({
  kind: 'numeric',
  of: (site) => Math.min(MOST_COUNTED, of(site)),
});

const ofVowel =
  (trait: keyof VowelFeatures) =>
  ({ traits }: Site) =>
    traits?.kind === 'vowel' ? traits[trait] : NONE;

const ofConsonant =
  (trait: keyof ConsonantFeatures) =>
  ({ traits }: Site) =>
    traits?.kind === 'consonant' ? traits[trait] : NONE;

/** What is asked of the phone and of its four neighbours alike. */
const SHARED: Record<string, (site: Site) => string | boolean> = {
  phone: ({ phone }) => phone,
  'vowel or consonant': ({ traits }) => traits?.kind ?? NONE,
  'vowel length': ofVowel('length'),
  'consonant type': ofConsonant('manner'),
  'consonant place': ofConsonant('place'),
  'consonant voiced': ofConsonant('voiced'),
};

const NEIGHBOURS = { 'two before': -2, before: -1, after: 1, 'two after': 2 };

const PHONE: Record<string, Feature> = {
  ...Object.fromEntries(Object.entries(SHARED).map(([name, of]) => [name, label(of)])),
  'vowel height': label(ofVowel('height')),
  'vowel frontness': label(ofVowel('frontness')),
  'vowel rounded': label(ofVowel('rounded')),
  'position in syllable': count(({ at, syllable }) => at - syllable.start),
  'part of syllable': label(({ at, syllable: { nucleus } }) =>
    at === nucleus ? 'nucleus' : at < nucleus ? 'onset' : 'coda',
  ),
};

const CONTEXT: Record<string, Feature> = Object.fromEntries(
  Object.entries(NEIGHBOURS).flatMap(([where, offset]) =>
    Object.entries(SHARED).map(([name, of]) => [
      `${name} (${where})`,
      label(({ neighbours, inPhrase }) => {
        const neighbour: Site | undefined = neighbours[inPhrase + offset];
        return neighbour ? of(neighbour) : BREAK;
      }),
    ]),
  ),
);

const SYLLABLE: Record<string, Feature> = {
  stress: label(({ syllable }) => String(syllable.stress)),
  'phones in onset': count(({ syllable }) => syllable.nucleus - syllable.start),
  'phones in coda': count(({ syllable }) => syllable.end - syllable.nucleus - 1),
  'syllable in word': count(({ syllableInWord }) => syllableInWord),
  'syllable position': label(({ syllableInWord, word }) => {
    if (word.syllables === 1) return 'only';
    if (syllableInWord === 0) return 'first';
    return syllableInWord === word.syllables - 1 ? 'last' : 'middle';
  }),
  'syllables since break': count(({ before }) => before.syllables),
  'syllables to break': count(({ before, word }) => word.phrase.syllables - before.syllables - 1),
  'stressed syllables since break': count(({ before }) => before.stressed),
  'stressed syllables to break': count(
    ({ before, word, syllable }) =>
      word.phrase.stressed - before.stressed - Math.sign(syllable.stress),
  ),
  'words to break': count(({ before, word }) => word.phrase.words - before.words - 1),
};

const WORD: Record<string, Feature> = {
  'syllables in word': count(({ word }) => word.syllables),
  'break before word': label(({ word }) => word.breakBefore),
  'break after word': label(({ word }) => word.breakAfter),
};

const TAGGED: Record<string, Feature> = {
  'part of speech': label(({ word }) => word.partOfSpeech),
  'part of speech (before)': label(({ word }) => word.previous?.partOfSpeech ?? BREAK),
  'part of speech (after)': label(({ word }) => word.next?.partOfSpeech ?? BREAK),
};

/** By the names that model files and `inspect` use. A pause is asked about the phone after it. */
export const FEATURES: ReadonlyMap<string, Feature> = new Map(
  Object.entries({ ...PHONE, ...CONTEXT, ...SYLLABLE, ...WORD, ...TAGGED }),
);
