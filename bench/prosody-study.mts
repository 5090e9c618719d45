// The prosody paper's study on the children of speechocean762, which has no test scores and no
// narrations: the experts' scores stand in for the first, and Piper's voice for the second.
// Usage: npx tsx bench/prosody-study.mts OUT_DIR PIPER_VOICE.onnx
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { experimentProsody, writeTable } from '../dist/index.js';
import { groupBy, mean } from '../dist/stats/summary.js';
import { tableFromRows } from '../dist/tables/table.js';
import { expertScores, isChild, learners } from './scores-data.mts';

const [out, voice] = process.argv.slice(2).map((path) => resolve(path));
if (!voice) throw new Error('give an output folder, and the path of en_US-ljspeech-medium.onnx');

const NOTE =
  'speechocean762 has no test scores and no narrations. Each child’s “pretest” is the mean expert ' +
  'score on every second sentence, and the outcome is that on the others. Ratings come from the ' +
  'pretest’s recordings alone. The narrations are synthetic (Piper, en_US-ljspeech-medium). The ' +
  'children are Mandarin speakers who are learning English, and no teaching came between the ' +
  'halves, so the gains are noise.';

const experts = await expertScores();
const children = [...(await learners('train')), ...(await learners('dev'))].filter(isChild);
const readings = [];
const students = [];
for (const [speaker, rows] of groupBy(children, (row) => row.speaker)) {
  const [first, second] = [0, 1].map((half) => rows.filter((_, at) => at % 2 === half));
  const score = (half, name) => mean(half.flatMap(({ id }) => experts.get(id).map((s) => s[name])));
  readings.push(...first.map(({ id, audio, text }) => ({ id, audio, text, speaker })));
  students.push({
    speaker,
    fluency: score(second, 'fluency'),
    prosodic: score(second, 'prosodic'),
    fluencyPretest: score(first, 'fluency'),
    prosodicPretest: score(first, 'prosodic'),
  });
}

const texts = [...new Set(readings.map(({ text }) => text))];
const folder = join(out, 'narrations');
if (!existsSync(folder)) {
  const steady = ['--noise-scale', '0', '--noise-w-scale', '0'];
  const input = texts.map((text) => `${text.toLowerCase()}.`).join('\n');
  const { status } = spawnSync('piper', ['-m', voice, '-d', folder, ...steady], { input });
  if (status !== 0) throw new Error('Piper failed or is missing: pip install piper-tts');
}
// Piper names each file by the time at which it was made.
const files = readdirSync(folder).toSorted((a, b) => parseInt(a) - parseInt(b));
if (files.length !== texts.length) throw new Error(`${folder} is incomplete: delete it`);
const narrations = texts.map((text, at) => ({ text, audio: join(folder, files[at]) }));

for (const [name, rows] of Object.entries({ readings, students, narrations })) {
  await writeTable(tableFromRows(rows), join(out, `${name}.csv`));
}
const { regressions } = await experimentProsody(readings, {
  students,
  narrations,
  outcomes: ['fluency', 'prosodic'],
  pretests: ['fluencyPretest', 'prosodicPretest'],
  note: NOTE,
  out: join(out, 'results'),
});
console.table(
  regressions.filter(({ best }) => best),
  ['outcome', 'predictors', 'method', 'adjustedRSquared', 'crossValidatedRSquared', 'entered'],
);
