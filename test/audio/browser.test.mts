import { readFile, writeFile } from 'node:fs/promises';
import { loadSamples } from '../../dist/engine/audio.js';
import { chromiumTest, newPage } from '../support/browser.mts';
import { example } from '../support/corpora.mts';
import { match, scratch } from './support.mts';

const CLUSTER_ID = '\x1f\x43\xb6\x75';

/** Runs in the page: plays a file into one MediaRecorder for each kind. */
async function record({ file, kinds }) {
  const context = new AudioContext();
  const buffer = await context.decodeAudioData(Uint8Array.from(file).buffer);
  const player = new AudioBufferSourceNode(context, { buffer });
  const { stream } = player.connect(context.createMediaStreamDestination());
  const recordings = kinds.map(async ({ mimeType, slice }) => {
    const recorder = new MediaRecorder(stream, { mimeType });
    const pieces = [];
    recorder.ondataavailable = ({ data }) => pieces.push(data);
    player.addEventListener('ended', () => setTimeout(() => recorder.stop(), 300));
    recorder.start(slice);
    await new Promise((resolve) => (recorder.onstop = resolve));
    return [...new Uint8Array(await new Blob(pieces).arrayBuffer())];
  });
  player.start(context.currentTime + 0.3);
  return Promise.all(recordings);
}

/** A busy browser may drop or pad a moment of sound, so each loud stretch is looked for alone. */
function shareFound(speech, samples) {
  const stretches = Array.from({ length: 14 }, (_, i) => speech.subarray(6400 + i * 1600));
  const heard = stretches.filter((rest) => {
    const stretch = rest.subarray(0, 800);
    return samples.some((_, at) => match(samples.subarray(at), stretch).correlation > 0.9);
  });
  return heard.length / stretches.length;
}

chromiumTest("what Chromium's MediaRecorder writes is read to its end", async (t) => {
  const kinds = [
    { mimeType: 'audio/webm;codecs=opus', slice: 250 },
    { mimeType: 'audio/webm;codecs=opus' },
    { mimeType: 'audio/webm;codecs=pcm', slice: 250 },
    { mimeType: 'audio/mp4;codecs=opus', slice: 250 },
  ];
  const file = [...(await readFile(example('reading.wav')))];
  const page = await newPage(t, ['--autoplay-policy=no-user-gesture-required']);
  const recordings = (await page.evaluate(record, { file, kinds })).map((r) => Buffer.from(r));
  t.true(recordings[0].toString('latin1').split(CLUSTER_ID).length > 4, 'several clusters');

  const speech = await loadSamples(example('reading.wav'));
  for (const [index, bytes] of recordings.entries()) {
    const path = scratch(`browser-${index}.wav`);
    await writeFile(path, bytes);
    const samples = await loadSamples(path);
    t.true(samples.length > speech.length, kinds[index].mimeType);
    t.true(shareFound(speech, samples) > 0.7, kinds[index].mimeType);
    t.is((await loadSamples({ path, start: 1.5, end: 2 })).length, 8000);
  }
});
