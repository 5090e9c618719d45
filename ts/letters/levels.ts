import { FRAMES_PER_SECOND } from '../engine/search.js';

/** A part of a recording, in seconds. */
export interface Stretch {
  start: number;
  end: number;
}

const frameAt = (seconds: number): number => Math.round(seconds * FRAMES_PER_SECOND);

export const decibels = (ratio: number): number => 10 * Math.log10(ratio);

/** The mean of the frames' power in the stretches; null if they hold no frame. */
export function meanPower(power: Float32Array, stretches: readonly Stretch[]): number | null {
  let [total, count] = [0, 0];
  for (const { start, end } of stretches) {
    const frames = power.subarray(frameAt(start), frameAt(end));
    total += frames.reduce((sum, value) => sum + value, 0);
    count += frames.length;
  }
  return count > 0 ? total / count : null;
}

/** What is left of a recording around the stretches, which are in order. */
export function gapsAround(stretches: readonly Stretch[], power: Float32Array): Stretch[] {
  const starts = [0, ...stretches.map(({ end }) => end)];
  const duration = power.length / FRAMES_PER_SECOND;
  return starts.map((start, at) => ({ start, end: stretches[at]?.start ?? duration }));
}

/** The letter paper's Equation 1, in decibels. Null if either side is empty or digital silence. */
export function signalToNoise(power: Float32Array, answer: Stretch): number | null {
  const signal = meanPower(power, [answer]);
  const noise = meanPower(power, gapsAround([answer], power));
  return signal && noise ? decibels(signal / noise) : null;
}

const PEAK_FRAMES = 8;

/** The mean power of a stretch's loudest 80 ms. A click counts for little. */
export function peakPower(power: Float32Array, { start, end }: Stretch): number {
  const frames = power.subarray(frameAt(start), frameAt(end));
  let [window, peak] = [0, 0];
  frames.forEach((value, at) => {
    window += value - (at >= PEAK_FRAMES ? frames[at - PEAK_FRAMES] : 0);
    peak = Math.max(peak, window);
  });
  return peak / PEAK_FRAMES;
}
