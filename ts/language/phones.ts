export interface VowelFeatures {
  kind: 'vowel';
  length: 'short' | 'long' | 'diphthong' | 'schwa';
  height: 'high' | 'mid' | 'low';
  frontness: 'front' | 'mid' | 'back';
  rounded: boolean;
}

export interface ConsonantFeatures {
  kind: 'consonant';
  manner: 'stop' | 'fricative' | 'affricate' | 'nasal' | 'lateral' | 'approximant';
  place: 'labial' | 'labiodental' | 'dental' | 'alveolar' | 'palatal' | 'velar' | 'glottal';
  voiced: boolean;
}

export type PhoneFeatures = VowelFeatures | ConsonantFeatures;

function vowel(
  length: VowelFeatures['length'],
  height: VowelFeatures['height'],
  frontness: VowelFeatures['frontness'],
  lips: 'rounded' | 'unrounded',
): VowelFeatures {
  return { kind: 'vowel', length, height, frontness, rounded: lips === 'rounded' };
}

function consonant(
  voicing: 'voiced' | 'unvoiced',
  place: ConsonantFeatures['place'],
  manner: ConsonantFeatures['manner'],
): ConsonantFeatures {
  return { kind: 'consonant', manner, place, voiced: voicing === 'voiced' };
}

// General American. A diphthong is described by where it starts.
const FEATURES = new Map<string, PhoneFeatures>([
  ['AA', vowel('long', 'low', 'back', 'unrounded')],
  ['AE', vowel('short', 'low', 'front', 'unrounded')],
  ['AH', vowel('short', 'mid', 'mid', 'unrounded')],
  ['AO', vowel('long', 'mid', 'back', 'rounded')],
  ['AW', vowel('diphthong', 'low', 'mid', 'unrounded')],
  ['AY', vowel('diphthong', 'low', 'mid', 'unrounded')],
  ['B', consonant('voiced', 'labial', 'stop')],
  ['CH', consonant('unvoiced', 'palatal', 'affricate')],
  ['D', consonant('voiced', 'alveolar', 'stop')],
  ['DH', consonant('voiced', 'dental', 'fricative')],
  ['EH', vowel('short', 'mid', 'front', 'unrounded')],
  ['ER', vowel('long', 'mid', 'mid', 'unrounded')],
  ['EY', vowel('diphthong', 'mid', 'front', 'unrounded')],
  ['F', consonant('unvoiced', 'labiodental', 'fricative')],
  ['G', consonant('voiced', 'velar', 'stop')],
  ['HH', consonant('unvoiced', 'glottal', 'fricative')],
  ['IH', vowel('short', 'high', 'front', 'unrounded')],
  ['IY', vowel('long', 'high', 'front', 'unrounded')],
  ['JH', consonant('voiced', 'palatal', 'affricate')],
  ['K', consonant('unvoiced', 'velar', 'stop')],
  ['L', consonant('voiced', 'alveolar', 'lateral')],
  ['M', consonant('voiced', 'labial', 'nasal')],
  ['N', consonant('voiced', 'alveolar', 'nasal')],
  ['NG', consonant('voiced', 'velar', 'nasal')],
  ['OW', vowel('diphthong', 'mid', 'back', 'rounded')],
  ['OY', vowel('diphthong', 'mid', 'back', 'rounded')],
  ['P', consonant('unvoiced', 'labial', 'stop')],
  ['R', consonant('voiced', 'alveolar', 'approximant')],
  ['S', consonant('unvoiced', 'alveolar', 'fricative')],
  ['SH', consonant('unvoiced', 'palatal', 'fricative')],
  ['T', consonant('unvoiced', 'alveolar', 'stop')],
  ['TH', consonant('unvoiced', 'dental', 'fricative')],
  ['UH', vowel('short', 'high', 'back', 'rounded')],
  ['UW', vowel('long', 'high', 'back', 'rounded')],
  ['V', consonant('voiced', 'labiodental', 'fricative')],
  ['W', consonant('voiced', 'labial', 'approximant')],
  ['Y', consonant('voiced', 'palatal', 'approximant')],
  ['Z', consonant('voiced', 'alveolar', 'fricative')],
  ['ZH', consonant('voiced', 'palatal', 'fricative')],
]);

/** CMUdict's 39 phones, in alphabetical order. */
export const ARPABET: readonly string[] = [...FEATURES.keys()];

/**
 * Undefined for a phone outside ARPAbet. ARPAbet has no symbol for schwa: it is an AH or ER whose
 * `stress` is 0.
 */
export function featuresOf(phone: string, stress?: number | null): PhoneFeatures | undefined {
  const features = FEATURES.get(phone);
  const reduced = stress === 0 && (phone === 'AH' || phone === 'ER');
  return reduced && features?.kind === 'vowel' ? { ...features, length: 'schwa' } : features;
}

export function isVowel(phone: string): boolean {
  return FEATURES.get(phone)?.kind === 'vowel';
}

function classesOf(features: PhoneFeatures): string[] {
  if (features.kind === 'vowel') {
    const { length, height, frontness, rounded } = features;
    const tongue = frontness === 'mid' ? 'central' : frontness;
    const traits = [length, height, tongue, `${height} ${tongue}`, rounded ? 'round' : 'unround'];
    return ['vowel', ...traits.map((trait) => `${trait} vowel`)];
  }
  const { manner, place } = features;
  const voicing = features.voiced ? 'voiced' : 'unvoiced';
  return ['consonant', manner, place, voicing, `${voicing} ${manner}`, `${place} ${manner}`];
}

function phoneClasses(): Record<string, string[]> {
  const classes: Record<string, string[]> = {
    sibilant: ['CH', 'JH', 'S', 'SH', 'Z', 'ZH'],
    liquid: ['L', 'R'],
    glide: ['W', 'Y'],
    rhotic: ['ER', 'R'],
    'sonorant consonant': ['L', 'M', 'N', 'NG', 'R', 'W', 'Y'],
    'made with the lips': ['B', 'F', 'M', 'P', 'V', 'W'],
    'ends high and front': ['AY', 'EY', 'IY', 'OY', 'Y'],
    'ends rounded': ['AW', 'OW', 'UW', 'W'],
  };
  for (const [phone, features] of FEATURES) {
    for (const name of classesOf(features)) (classes[name] ??= []).push(phone);
  }
  const distinct = new Map<string, [string, string[]]>();
  for (const [name, phones] of Object.entries(classes)) {
    if (phones.length > 1 && !distinct.has(phones.join()))
      distinct.set(phones.join(), [name, phones]);
  }
  return Object.fromEntries(distinct.values());
}

/** Named sets of two or more phones that affect their neighbours alike: questions for a tree. */
export const PHONE_CLASSES: Readonly<Record<string, readonly string[]>> = phoneClasses();
