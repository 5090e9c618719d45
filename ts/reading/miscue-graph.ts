import type { Word } from '../language/word.js';
import { allowPause, sayWord, type WordPart } from '../recognition/align.js';
import { GARBAGE, type Graph, GraphBuilder } from '../recognition/graph.js';

/** Speech that matches nothing in the text: said in place of `word`, or else between words. */
export interface OtherSpeech {
  insteadOf: Word | null;
}

/** Silence is tagged null. */
export type MiscueTag = WordPart | OtherSpeech | null;

/** Log weights. They are far below the miscues' true rates, since frame scores overstate. */
export const WEIGHTS = {
  substitution: -16,
  insertion: -12,
  skip: -14,
  repeat: -14,
  stop: -12,
  /** A jump pays once to leave its place, and again for each word or whole line that it passes. */
  jump: -35,
  passWord: -2,
  passLine: -6,
};

/** Wide enough to hold a reader who jumps about ten lines, or 30 words within one. */
export const BEAM = 100;

/**
 * Every way through a text. Its size is linear in the text, since jumps of any length share two
 * lanes that run beside the words, one forwards and one backwards.
 */
export function miscueGraph(
  model: { phones: readonly string[] },
  words: readonly Word[],
  assisted: ReadonlySet<number>,
): Graph<MiscueTag> {
  const builder = new GraphBuilder<MiscueTag>(model);
  const places = [builder.start, ...words.map(() => builder.node())];
  const final = builder.node();
  const inserted = { insteadOf: null };
  places.forEach((place, at) => {
    allowPause(builder, place);
    builder.say(place, place, [GARBAGE], inserted, WEIGHTS.insertion);
    builder.link(place, final, at < words.length ? WEIGHTS.stop : 0);
  });
  words.forEach((word, at) => {
    const [from, to] = [places[at], places[at + 1]];
    sayWord(builder, from, to, word);
    builder.say(from, to, [GARBAGE], { insteadOf: word }, WEIGHTS.substitution);
    builder.link(from, to, assisted.has(at) ? 0 : WEIGHTS.skip);
    builder.link(to, from, WEIGHTS.repeat);
  });
  const opensLine = places.map((_, at) => {
    const [before, word] = [words[at - 1], words[at]];
    return before?.line !== word?.line || before?.sentence !== word?.sentence;
  });
  addLane(builder, places, opensLine);
  addLane(builder, places.toReversed(), opensLine.toReversed());
  return builder.build(final);
}

/** Lets a reader jump from any place to a later one in `places`, and cheaply by whole lines. */
function addLane(
  builder: GraphBuilder<MiscueTag>,
  places: readonly number[],
  opensLine: readonly boolean[],
): void {
  const lane = places.map(() => builder.node());
  let line = 0;
  for (let at = 1; at < places.length; at++) {
    builder.link(places[at - 1], lane[at], WEIGHTS.jump);
    builder.link(lane[at - 1], lane[at], WEIGHTS.passWord);
    builder.link(lane[at], places[at]);
    if (!opensLine[at]) continue;
    builder.link(places[line], lane[at], WEIGHTS.jump + WEIGHTS.passLine);
    builder.link(lane[line], lane[at], WEIGHTS.passLine);
    line = at;
  }
}
