// Grows the bundled letter-to-sound trees on all of CMUdict: npx tsx models/train-letter-to-sound.mts
import { bundled } from '../dist/files.js';
import { cmudictEntries, trainLetterToSound } from '../dist/training/letter-to-sound.js';

const rules = await trainLetterToSound(await cmudictEntries());
await rules.save(bundled('letter-to-sound.model'));
