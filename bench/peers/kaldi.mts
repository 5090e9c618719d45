// Gives Kaldi a corpus in its own formats, and times the steps of kaldi.sh.
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Lexicon } from '../../dist/index.js';
import { demand, timeProgram, type Timing } from '../speed/measure.mts';
import { type Row, wordsOf } from '../word-errors.mts';

const SILENCE = 'SIL';
const env = {
  PATH: [process.env.HORNBOOK_KALDI, process.env.PATH].filter(Boolean).join(delimiter),
};

export function demandKaldi(): void {
  const install = 'micromamba create -y -p DIR -c conda-forge "kaldi=*=cpu*"';
  demand('gmm-align-compiled', `run '${install}' and set HORNBOOK_KALDI to DIR/bin`, env);
}

/** Kaldi counts words and phones from 1. */
const numbered = (names: string[]): Map<string, number> =>
  new Map([...new Set(names)].toSorted().map((name, at) => [name, at + 1]));

interface Entry {
  word: number;
  labels: number[];
}

/** State 0 takes a silence or `skip`, and each word leads from state 1 back to 0. */
function lexiconArcs(entries: Entry[], silence: number, skip: number): string[] {
  const arcs = [skip, silence].map((label) => `0 1 ${label} 0 ${Math.LN2}`);
  let last = 1;
  for (const { word, labels } of entries) {
    const states = [1, ...labels.slice(1).map(() => ++last), 0];
    arcs.push(
      ...labels.map((label, at) => `${states[at]} ${states[at + 1]} ${label} ${at ? 0 : word}`),
    );
  }
  return [...arcs, '1'];
}

function topology(phones: number[]): string[] {
  const states = [0, 1, 2].map(
    (at) =>
      `<State> ${at} <PdfClass> ${at} <Transition> ${at} 0.6 <Transition> ${at + 1} 0.4 </State>`,
  );
  return [
    `<Topology> <TopologyEntry> <ForPhones> ${phones.join(' ')} </ForPhones>`,
    ...states,
    '<State> 3 </State> </TopologyEntry> </Topology>',
  ];
}

export class Kaldi {
  constructor(
    private readonly folder: string,
    sets: { train: Row[]; test: Row[] },
    lexicon: Lexicon,
  ) {
    mkdirSync(folder, { recursive: true });
    const write = (name: string, lines: (string | number)[]): void =>
      writeFileSync(join(folder, name), `${lines.join('\n')}\n`);

    const words = numbered([...sets.train, ...sets.test].flatMap(({ text }) => wordsOf(text)));
    for (const [name, rows] of Object.entries(sets)) {
      const keyed = (value: (row: Row) => unknown[]): string[] =>
        rows.map((row) => [row.id, ...value(row)].join(' '));
      write(
        `${name}.scp`,
        keyed(({ audio }) => [audio]),
      );
      write(
        `${name}.text`,
        keyed(({ text }) => wordsOf(text).map((word) => words.get(word))),
      );
    }

    const sayings = [...words].flatMap(([spelling, word]) =>
      lexicon.lookup(spelling)!.map(({ phones }) => ({ word, phones })),
    );
    const phones = numbered([SILENCE, ...sayings.flatMap((saying) => saying.phones)]);
    const entries = sayings.map((saying) => ({
      word: saying.word,
      labels: saying.phones.map((phone) => phones.get(phone)!),
    }));
    // In the word loop a marker ends each word, so that the graph determinises despite homophones.
    const skip = phones.size + 1;
    const marked = entries.map(({ word, labels }, at) => {
      const earlier = entries.slice(0, at).filter((other) => other.labels.join() === labels.join());
      return { word, labels: [...labels, skip + 1 + earlier.length] };
    });
    write('topo', topology([...phones.values()]));
    write('lexicon.txt', lexiconArcs(entries, phones.get(SILENCE)!, 0));
    write('lexicon-marked.txt', lexiconArcs(marked, phones.get(SILENCE)!, skip));
    write('markers', [...new Set([skip, ...marked.map(({ labels }) => labels.at(-1)!)])]);
    const loop = [...words.values()].map((word) => `0 0 ${word} ${word} ${Math.log(words.size)}`);
    write('loop.txt', [...loop, 0]);
    this.step('prepare');
  }

  step(name: string): Timing & { stdout: string } {
    const script = join(import.meta.dirname, 'kaldi.sh');
    return timeProgram(['bash', script, name], { cwd: this.folder, env });
  }

  /** Of the last `decode` step. */
  wordErrors(): number {
    const [, errors, words] = /\[ (\d+) \/ (\d+),/.exec(this.step('word_errors').stdout)!;
    return Number(errors) / Number(words);
  }
}
