// Fits the default letter verifier's confidence: npx tsx models/train-letters.mts [MODEL]
// It rewrites the part of letter-confidence.json that is for the model's kind.
import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { corpus } from '../bench/scores-data.mts';
import { AcousticModel } from '../dist/engine/acoustic.js';
import { bundled } from '../dist/files.js';
import { loadSamples, SAMPLE_RATE } from '../dist/engine/audio.js';
import { Lexicon } from '../dist/index.js';
import { alignWords } from '../dist/recognition/align.js';
import { seededRandom } from '../dist/stats/random.js';
import {
  CALIBRATION_FILE,
  confidenceIn,
  cuesOf,
  loadCalibrations,
} from '../dist/letters/confidence.js';
import { Dictionaries } from '../dist/letters/dictionaries.js';
import { Listener } from '../dist/letters/hearing.js';
import { TASKS } from '../dist/letters/tasks.js';
import { scorerOf } from '../dist/reading/checker.js';
import { fitLogistic } from '../dist/stats/logistic.js';
import { sum } from '../dist/stats/summary.js';
import { readManifest } from '../dist/tables/manifest.js';

const TEMPERATURES = [0.5, 0.7, 1, 1.4, 2, 2.8, 4, 5.6, 8, 11];

const WORD_TRIALS = 100;
const SHORTEST_WORD = 0.25;

/** Children often answer b with "ball", and the trials have few such: these are cut from sentences. */
async function wordTrials(model, dictionaries) {
  const lexicon = await Lexicon.load();
  const random = seededRandom(1);
  const names = new Set(dictionaries.recognition('name').map(({ phones }) => phones.join()));
  const rows = [...(await readManifest(corpus('speechocean762', 'train.csv')))].filter(
    (row) => row.number('age') < 16 && row.number('accuracy') >= 8,
  );
  const trials = [];
  while (trials.length < WORD_TRIALS) {
    const row = rows[Math.floor(random() * rows.length)];
    const words = await lexicon.read(row.text);
    const attempts = await model.listen(row.audio, {}, (utterance) => alignWords(utterance, words));
    const { word, start, end, parts } = attempts[Math.floor(random() * attempts.length)];
    if (end - start < SHORTEST_WORD || names.has(parts[0].pronunciation.phones.join())) continue;
    const said = await loadSamples({ ...row.audio, start, end });
    const padded = new Float32Array(said.length + SAMPLE_RATE);
    padded.set(said, SAMPLE_RATE / 2);
    const samples = padded.map((sample) => sample + 0.002 * (random() - 0.5));
    const letter = word.text[0].toLowerCase();
    trials.push({
      audio: { samples, sampleRate: SAMPLE_RATE },
      task: 'name',
      letter,
      acceptable: false,
    });
  }
  return trials;
}

function fitAt(trials, temperature) {
  const cues = trials.map(({ hearing }) => cuesOf(hearing, temperature));
  const fitted = fitLogistic(
    cues.map(Object.values),
    trials.map(({ acceptable }) => acceptable),
  );
  const weights = Object.fromEntries(Object.keys(cues[0]).map((name, at) => [name, fitted[at]]));
  const calibration = { temperature, weights };
  const losses = trials.map(({ hearing, acceptable }) => {
    const confidence = confidenceIn(hearing, calibration);
    return -Math.log(acceptable ? confidence : 1 - confidence);
  });
  return { calibration, loss: sum(losses) };
}

export async function rebuildLetterConfidence(modelPath?: string) {
  const model = await AcousticModel.load(modelPath);
  const dictionaries = await Dictionaries.load();
  const given = await wordTrials(model, dictionaries);
  for (const task of TASKS) {
    for (const row of await readManifest(corpus('letters', `${task}s-train.csv`))) {
      given.push({
        audio: row.audio,
        task,
        letter: row.letter,
        acceptable: row.label === 'accept',
      });
    }
  }
  const listener = new Listener(model, dictionaries);
  const trials = [];
  for (const { audio, task, letter, acceptable } of given) {
    const hearing = await model.listen(audio, {}, (utterance) =>
      listener.hear(utterance, task, letter),
    );
    if (hearing.right) trials.push({ hearing, acceptable });
  }
  const [{ calibration }] = TEMPERATURES.map((temperature) => fitAt(trials, temperature)).toSorted(
    (a, b) => a.loss - b.loss,
  );
  const calibrations = { ...(await loadCalibrations()), [scorerOf(model)]: calibration };
  const rounded = (_, value) => (typeof value === 'number' ? Number(value.toFixed(3)) : value);
  writeFileSync(bundled(CALIBRATION_FILE), `${JSON.stringify(calibrations, rounded, 2)}\n`);
}

if (import.meta.url === pathToFileURL(process.argv[1]).href)
  await rebuildLetterConfidence(process.argv[2]);
