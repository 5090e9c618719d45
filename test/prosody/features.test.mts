import test from 'ava';
import { FEATURES } from '../../dist/prosody/features.js';
import { observe } from '../../dist/prosody/observe.js';
import { madeReading, near } from '../support/prosody.mts';

const featuresOf = (site) =>
  Object.fromEntries([...FEATURES].map(([name, { of }]) => [name, of(site)]));

async function observed(text, options, edit = (attempts) => attempts) {
  const { words, attempts, contours } = await madeReading(text, options);
  return observe(words, edit(attempts), contours);
}

test('a phone knows its syllable, word, phrase and neighbours', async (t) => {
  const words = await observed('Yes, the banana fell down.');
  // B AH0 . N AE1 . N AH0
  t.like(featuresOf(words[2].phones[3].site), {
    phone: 'AE',
    'vowel or consonant': 'vowel',
    'vowel length': 'short',
    'vowel height': 'low',
    'vowel frontness': 'front',
    'vowel rounded': 'false',
    'consonant type': '-',
    'position in syllable': 1,
    'part of syllable': 'nucleus',
    'vowel length (two before)': 'schwa',
    'consonant type (before)': 'nasal',
    'consonant place (after)': 'alveolar',
    'phone (two after)': 'AH',
    stress: '1',
    'phones in onset': 1,
    'phones in coda': 0,
    'syllable position': 'middle',
    'syllables since break': 2,
    'syllables to break': 3,
    'stressed syllables since break': 0,
    'stressed syllables to break': 2,
    'words to break': 2,
    'syllables in word': 3,
    'part of speech': 'NN',
    'part of speech (before)': 'DT',
  });
  t.like(featuresOf(words[0].phones[2].site), {
    'part of syllable': 'coda',
    'phone (after)': '#',
    'break after word': 'phrase',
  });
  t.like(featuresOf(words[1].pause.site), { 'break before word': 'phrase', 'phone (before)': '#' });
});

test('a skipped word gives context, but no timing and no pause after it', async (t) => {
  const words = await observed('we see big dogs', { gap: () => 30 }, (all) => all.with(1, null));
  t.deepEqual(
    words.map((word) => word && (word.pause?.duration ?? 'no pause')),
    ['no pause', null, 'no pause', 0.3],
  );
  t.is(featuresOf(words[2].phones[0].site)['phone (before)'], 'IY');
});

test('a word said as several keeps the gaps inside it', async (t) => {
  const [, price] = await observed('only $5');
  t.deepEqual(
    price.innerPauses.map(({ site, duration }) => [site.phone, duration]),
    [['D', 0]],
  );
});

test('pitch and intensity are relative to the reader’s own level', async (t) => {
  for (const [voice, gain] of [
    [110, 1e-6],
    [380, 0.01],
  ]) {
    const [, see] = await observed('we see dogs', {
      hertz: ({ word }) => voice * (word.index === 1 ? 2 ** (3 / 12) : 1),
      power: ({ word }) => gain * (word.index === 1 ? 10 : 1),
    });
    t.is(see.phones[0].pitch, null);
    near(t, see.phones[1].pitch, 3, 1e-4);
    near(t, see.phones[1].intensity, 10, 1e-4);
  }
});
