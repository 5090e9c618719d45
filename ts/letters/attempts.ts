import type { Utterance } from '../engine/utterance.js';
import { BACKGROUND, bestPaths, type Graph, GraphBuilder } from '../recognition/graph.js';
import { decibels, peakPower, type Stretch } from './levels.js';

/** A shorter silence lies inside an attempt, as the closure in "aitch" does. */
const SHORTEST_PAUSE = 0.15;
/** Speech this far below the loudest is someone else's, or a breath. */
const BACKGROUND_DB = 12;
const PHONE_WEIGHT = -6;

/** Any run of phones, which finds speech without asking what it says. */
export function phoneLoop(model: { phones: readonly string[] }): Graph<string> {
  const builder = new GraphBuilder<string>(model);
  const { start } = builder;
  for (const phone of model.phones) {
    builder.say(start, start, [phone], phone, phone === BACKGROUND ? 0 : PHONE_WEIGHT);
  }
  const final = builder.node();
  builder.link(start, final);
  return builder.build(final);
}

/** Joins speech across short silences, and keeps what is about as loud as the loudest. */
export function attemptsIn(speech: readonly Stretch[], power: Float32Array): Stretch[] {
  const runs: Stretch[] = [];
  for (const { start, end } of speech) {
    const last = runs.at(-1);
    if (last && start - last.end < SHORTEST_PAUSE) last.end = end;
    else runs.push({ start, end });
  }
  const levels = runs.map((run) => decibels(peakPower(power, run)));
  const loudest = Math.max(...levels);
  return runs.filter((_, at) => levels[at] > loudest - BACKGROUND_DB);
}

export async function findAttempts(utterance: Utterance, loop: Graph<string>): Promise<Stretch[]> {
  const [path] = await bestPaths(utterance, [{ graph: loop }]);
  return attemptsIn(path?.spans.filter(({ tag }) => tag !== BACKGROUND) ?? [], utterance.power);
}
