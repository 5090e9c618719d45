import { framesIn } from '../engine/search.js';
import { featuresOf } from '../language/phones.js';
import { mean, median } from '../stats/summary.js';
import type { Attempts } from './sites.js';

/** Pitch further than this from the reader's median, in semitones, is a tracking error or creak. */
const WIDEST_PITCH = 11;
const FEWEST_VOICED_FRAMES = 3;
/** Keeps digital silence finite. */
const LEAST_POWER = 1e-14;
/** In decibels below the reader's median. */
const LOWEST_INTENSITY = -40;

/** A recording's power and pitch in each frame. An Utterance is one. */
export interface Contours {
  power: Float32Array;
  pitch: Float32Array | null;
}

interface Stretch {
  phone: string;
  start: number;
  end: number;
}

/** In a phone set other than ARPAbet, any phone may be. */
function mayBeVowel({ phone }: Stretch): boolean {
  return featuresOf(phone)?.kind !== 'consonant';
}

/** Measures pitch and intensity against the reader's own level: the median of their vowels. */
export class Levels {
  readonly #contours: Contours;
  readonly #pitch: number;
  readonly #intensity: number;

  constructor(contours: Contours, attempts: Attempts) {
    this.#contours = contours;
    const vowels = attempts
      .flatMap((attempt) => attempt?.parts ?? [])
      .flatMap(({ phones }) => phones.filter(mayBeVowel));
    this.#pitch = median(vowels.flatMap((vowel) => this.#semitones(vowel) ?? [])) ?? 0;
    this.#intensity = median(vowels.map((vowel) => this.#decibels(vowel))) ?? 0;
  }

  /** In semitones; null for a consonant, and where there is no voice to measure. */
  pitch(stretch: Stretch): number | null {
    const semitones = this.#semitones(stretch);
    if (semitones === null || Math.abs(semitones - this.#pitch) > WIDEST_PITCH) return null;
    return semitones - this.#pitch;
  }

  /** In decibels. */
  intensity(stretch: Stretch): number {
    return Math.max(LOWEST_INTENSITY, this.#decibels(stretch) - this.#intensity);
  }

  #semitones(stretch: Stretch): number | null {
    const { pitch } = this.#contours;
    if (!pitch || !mayBeVowel(stretch)) return null;
    const voiced = Array.from(framesIn(pitch, stretch)).filter((hertz) => hertz > 0);
    return voiced.length < FEWEST_VOICED_FRAMES ? null : 12 * Math.log2(median(voiced)!);
  }

  #decibels(stretch: Stretch): number {
    const power = mean(Array.from(framesIn(this.#contours.power, stretch))) ?? 0;
    return 10 * Math.log10(Math.max(LEAST_POWER, power));
  }
}
