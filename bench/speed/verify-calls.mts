// Hornbook's side of the `verify` row. Prints CPU seconds as JSON. Usage: verify-calls.mts WORK
import { join } from 'node:path';
import { LetterVerifier, readTable, rowsOf } from '../../dist/index.js';
import { timeCall } from './measure.mts';

const clips = rowsOf(await readTable(join(process.argv[2], 'letters.csv')));
const verifier = await LetterVerifier.load();
const { cpu } = await timeCall(async () => {
  for (const { audio, letter } of clips) await verifier.verify(`${audio}`, { letter: `${letter}` });
});
console.log(JSON.stringify({ verify: cpu }));
