import { readFile } from 'node:fs/promises';
import { loadSamples } from '../../dist/engine/audio.js';
import { example } from '../support/corpora.mts';
import { mutate, mutationCount } from '../support/mutate.mts';
import { pcm16 } from '../support/wav.mts';
import { ffmpeg, ffmpegTest, FORMS, sphere } from './support.mts';

ffmpegTest('a damaged audio file gives finite samples or a coded error', async (t) => {
  const source = example('b.wav');
  const files = [sphere(pcm16(await loadSamples(source)))];
  for (const { name, options } of FORMS) {
    const [path] = await ffmpeg([source], name, `${options} -t 0.7`);
    files.push(await readFile(path));
  }
  const outcomes = new Set();
  for (let seed = 0; seed < mutationCount(1500); seed++) {
    const outcome = await loadSamples(mutate(files[seed % files.length], seed)).then(
      (samples) => (samples.every(Number.isFinite) ? 'read' : 'not finite'),
      (error) => error.code,
    );
    t.true(['read', 'AUDIO', 'LIMIT'].includes(outcome), `seed ${seed}: ${outcome}`);
    outcomes.add(outcome);
  }
  t.true(outcomes.has('read') && outcomes.has('AUDIO'));
  t.true(process.resourceUsage().maxRSS < 2 ** 19, 'memory stays under 512 MB');
});
