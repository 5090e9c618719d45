import type { AcousticModel } from '../engine/acoustic.js';
import type { Utterance } from '../engine/utterance.js';
import { type Filler, grammarGraph, isFiller } from '../recognition/grammar-graph.js';
import { parseGrammar } from '../recognition/grammar.js';
import { bestPaths, type Graph } from '../recognition/graph.js';
import { findAttempts, phoneLoop } from './attempts.js';
import { type Dictionaries, distinct, type Entry } from './dictionaries.js';
import { type Judge, type LetterResult, logistic, resultOf } from './result.js';
import type { LetterTask } from './tasks.js';

export class LastAttemptJudge implements Judge {
  readonly task = 'name';
  readonly #loop: Graph<string>;
  readonly #graphs = new Map<string, Graph<Entry | Filler>[]>();

  constructor(
    private readonly model: AcousticModel,
    private readonly dictionaries: Dictionaries,
  ) {
    this.#loop = phoneLoop(model);
  }

  static async load(model: AcousticModel, dictionaries: Dictionaries): Promise<LastAttemptJudge> {
    return new LastAttemptJudge(model, dictionaries);
  }

  async judge(utterance: Utterance, task: LetterTask, letter: string): Promise<LetterResult> {
    const attempts = await findAttempts(utterance, this.#loop);
    const start = attempts.at(-2)?.end;
    const graphs = this.#graphsFor(task, letter);
    const [right, wrong] = await bestPaths(
      utterance,
      graphs.map((graph) => ({ graph, start })),
    );
    if (attempts.length === 0 || !right || !wrong) {
      return resultOf(utterance, null, { accepted: false, confidence: 0 });
    }
    const confidence = logistic(1 + Math.asinh(right.score - wrong.score));
    const accepted = confidence >= 0.5;
    const span = (accepted ? right : wrong).spans.find(({ tag }) => !isFiller(tag))!;
    return resultOf(utterance, { ...span, entry: span.tag as Entry }, { accepted, confidence });
  }

  #graphsFor(task: LetterTask, letter: string): Graph<Entry | Filler>[] {
    const key = `${task} ${letter}`;
    if (!this.#graphs.has(key)) {
      const { acceptable, errors } = this.dictionaries.of(task, letter);
      const rivals = distinct([...errors, ...this.dictionaries.recognition(task)], acceptable);
      const graphOf = (entries: readonly Entry[]): Graph<Entry | Filler> =>
        grammarGraph(parseGrammar('ANSWER'), this.model, () =>
          entries.map((tag) => ({ phones: tag.phones, tag })),
        );
      this.#graphs.set(key, [graphOf(acceptable), graphOf(rivals)]);
    }
    return this.#graphs.get(key)!;
  }
}
