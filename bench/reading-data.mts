// Readings whose miscues are known by construction: well-read recordings, with altered prompts.
import { loadSamples, SAMPLE_RATE } from '../dist/engine/audio.js';
import { Lexicon } from '../dist/index.js';
import { seededRandom } from '../dist/stats/random.js';
import { groupBy } from '../dist/stats/summary.js';
import { readManifest } from '../dist/tables/manifest.js';
import { readRecords } from '../dist/tables/records.js';
import { learners } from './scores-data.mts';
import { corpus } from './corpora.mts';

export async function devMiscues() {
  return [...(await readManifest(corpus('speechocean762', 'miscues-dev.csv')))].map((row) => ({
    audio: row.audio.path,
    speaker: row.speaker,
    age: row.number('age'),
    text: row.text,
    expected: row.string('expected').split(' '),
    edit: row.string('edit'),
  }));
}

/** The experts' accuracy for each word, from 0 to 10, by the recording's id. */
export async function wordScores() {
  const rows = await readRecords(corpus('speechocean762', 'word-scores.csv'));
  const byId = groupBy(rows, (row) => row.string('id'));
  return new Map([...byId].map(([id, words]) => [id, words.map((row) => row.number('accuracy'))]));
}

function editDistance(a, b) {
  let row = Array.from({ length: b.length + 1 }, (_, at) => at);
  a.forEach((phone, i) => {
    const next = [i + 1];
    b.forEach((other, j) =>
      next.push(Math.min(row[j] + Number(phone !== other), row[j + 1] + 1, next[j] + 1)),
    );
    row = next;
  });
  return row[b.length];
}

/** Rows like those of miscues-dev.csv, made from the training split. */
export async function trainMiscues() {
  const [rows, scores, lexicon] = await Promise.all([
    learners('train'),
    wordScores(),
    Lexicon.load(),
  ]);
  const random = seededRandom(1);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const wordsOf = ({ text }) => text.toLowerCase().split(' ');
  const vocabulary = [...new Set(rows.flatMap(wordsOf))].filter((word) => lexicon.lookup(word));
  const phones = new Map(vocabulary.map((word) => [word, lexicon.lookup(word)]));
  const distance = (a, b) =>
    Math.min(
      ...phones.get(a).flatMap((x) => phones.get(b).map((y) => editDistance(x.phones, y.phones))),
    );
  const nearTo = new Map();
  const near = (word) => {
    if (!nearTo.has(word))
      nearTo.set(
        word,
        vocabulary.filter((other) => distance(word, other) === 1),
      );
    return pick(nearTo.get(word));
  };
  const far = (word) => {
    const other = pick(vocabulary);
    return distance(word, other) >= 3 ? other : far(word);
  };
  const wellRead = rows.filter(
    (row) =>
      Math.min(...scores.get(row.id)) === 10 && wordsOf(row).every((word) => phones.has(word)),
  );
  return wellRead.flatMap((row) => {
    const words = wordsOf(row);
    const altered = (edit, removed, status?, replace?) => {
      const at = Math.floor(random() * words.length);
      const added = replace ? [replace(words[at])] : [];
      if (added.includes(undefined)) return [];
      const text = words.toSpliced(at, removed, ...added).join(' ');
      const expected = words
        .map(() => 'correct')
        .toSpliced(at, removed, ...added.map(() => status));
      return { ...row, text, expected, edit };
    };
    return [
      altered('near', 1, 'misread', near),
      altered('far', 1, 'misread', far),
      random() < 0.5 ? altered('skipped', 0, 'skipped', far) : altered('inserted', 1),
    ].flat();
  });
}

export function joinSamples(pieces) {
  const samples = new Float32Array(pieces.reduce((length, piece) => length + piece.length, 0));
  pieces.reduce((at, piece) => (samples.set(piece, at), at + piece.length), 0);
  return { samples, sampleRate: SAMPLE_RATE };
}

/** For each speaker who has enough, about a minute of their recordings, each with one of its rows. */
export async function passagesOf(rows, seed = 1) {
  const random = seededRandom(seed);
  const passages = [];
  for (const own of groupBy(rows, ({ speaker }) => speaker).values()) {
    const [chosen, pieces] = [[], []];
    let seconds = 0;
    const recordings = [...groupBy(own, ({ audio }) => audio).values()];
    if (recordings.length < 5) continue;
    for (let at = 0; seconds < 60; at++) {
      const variants = recordings[at % recordings.length];
      chosen.push(variants[Math.floor(random() * variants.length)]);
      pieces.push(await loadSamples(variants[0].audio));
      seconds += pieces.at(-1).length / SAMPLE_RATE;
    }
    passages.push({
      audio: joinSamples(pieces),
      age: own[0].age,
      text: chosen.map(({ text }) => text).join('\n'),
      expected: chosen.flatMap(({ expected }) => expected),
    });
  }
  return passages;
}

/** Sheets of 50 letters, spliced from one voice's clips. A tenth are misnamed, and a few skipped. */
export async function letterSheets(split, { kind = 'name', each = 3 } = {}) {
  const random = seededRandom(1);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const pause = () => new Float32Array(Math.round((0.1 + 0.5 * random()) * SAMPLE_RATE));
  const rows = [...(await readManifest(corpus('letters', 'clips.csv')))].filter(
    (row) => row.string('split') === split && row.string('kind') === kind,
  );
  const sheets = [];
  for (const own of groupBy(rows, (row) => row.speaker).values()) {
    if (own.length < 10) continue;
    const clips = await Promise.all(
      own.map(async (row) => ({ letter: row.letter, samples: await loadSamples(row.audio) })),
    );
    const otherThan = (...letters) => pick(clips.filter(({ letter }) => !letters.includes(letter)));
    for (let sheet = 0; sheet < each; sheet++) {
      const [pieces, letters, expected] = [[pause()], [], []];
      for (let at = 0; at < 50; at++) {
        const [shown, chance] = [otherThan(letters.at(-1)), at < 49 ? random() : 1];
        const status = chance < 0.1 ? 'misread' : chance < 0.14 ? 'skipped' : 'correct';
        const said = status === 'misread' ? otherThan(shown.letter) : shown;
        if (status !== 'skipped') pieces.push(said.samples, pause());
        letters.push(shown.letter);
        expected.push(status);
      }
      const audio = joinSamples(pieces);
      audio.samples = audio.samples.map((sample) => sample + 0.001 * (random() - 0.5));
      const text = letters.map((letter, at) => letter + (at % 10 === 9 ? '\n' : ' ')).join('');
      sheets.push({ audio, text, expected });
    }
  }
  return sheets;
}

/** Mixes in noise, looped, at a ratio in decibels over the whole recording. */
export function withNoise({ samples, sampleRate }, noise, decibels) {
  const power = (values) => values.reduce((total, value) => total + value ** 2, 0) / values.length;
  const gain = Math.sqrt(power(samples) / power(noise) / 10 ** (decibels / 10));
  return {
    samples: samples.map((sample, at) => sample + gain * noise[at % noise.length]),
    sampleRate,
  };
}

/** Changes two words in three of a passage's prompt to others from it, as if they were misread. */
export function asWeakReading({ audio, text, expected }) {
  const random = seededRandom(1);
  const words = text.toLowerCase().match(/[a-z']+/g);
  const statuses = [...expected];
  let at = -1;
  const alter = (line) => {
    const own = line.toLowerCase().match(/[a-z']+/g);
    const others = words.filter((word) => !own.includes(word));
    return line.replaceAll(/[a-z']+/gi, (word) => {
      if (statuses[++at] !== 'correct' || random() < 1 / 3) return word;
      statuses[at] = 'misread';
      return others[Math.floor(random() * others.length)];
    });
  };
  const altered = text.split('\n').map(alter).join('\n');
  return { audio, text: altered, expected: statuses };
}

/** Each recording with the text of another speaker's. */
export function withOthersTexts(rows) {
  return rows.map(({ audio }, at) => {
    const { text, expected } = rows[(at + (rows.length >> 1)) % rows.length];
    return { audio, text, expected: expected.map(() => 'misread') };
  });
}
