import test from 'ava';

import { grammarGraph } from '../../dist/recognition/grammar-graph.js';
import { parseGrammar } from '../../dist/recognition/grammar.js';
import { mutate, mutationCount } from '../support/mutate.mts';

const model = { phones: ['BG', 'GG', 'A'] };

function arcsOf(text, weights) {
  const expand = (word) => [{ phones: ['A'], tag: word }];
  const { encoded, tags } = grammarGraph(parseGrammar(text), model, expand, weights);
  const arcs = [];
  for (let at = 2; at < encoded.length; at += 4 + encoded[at + 3]) {
    arcs.push({
      from: encoded[at],
      to: encoded[at + 1],
      weight: encoded[at + 2],
      tag: tags[arcs.length],
    });
  }
  return { arcs, final: encoded[1] };
}

/** The best weight of a path that says these words. A cycle of links would overflow the stack. */
function weightOf({ arcs, final }, words, node = 0) {
  const onward = arcs
    .filter(({ from, tag }) => from === node && (tag === undefined || tag === words[0]))
    .map(
      ({ to, weight, tag }) => weight + weightOf({ arcs, final }, tag ? words.slice(1) : words, to),
    );
  return Math.max(node === final && words.length === 0 ? 0 : -Infinity, ...onward);
}

const sentences = (length) =>
  length === 0
    ? ['']
    : ['', ...sentences(length - 1).flatMap((rest) => ['a', 'b', 'c'].map((word) => word + rest))];

for (const [text, pattern] of [
  ['a b | c', /^(ab|c)$/],
  ['a (b | c) [a]', /^a[bc]a?$/],
  ['{a | b} c {a}', /^[ab]*ca*$/],
  ['< a | b c >', /^(a|bc)+$/],
  ['{a} | <b> | [c] a', /^(a*|b+|c?a)$/],
  ['< a {b} [c] >', /^(ab*c?)+$/],
  ['{ <a> | [b] c }', /^(a+|b?c)*$/],
  ['$x = a | b; /* two */ $y = $x c; # more\n( $y [$x] );', /^[ab]c[ab]?$/],
]) {
  test(`${JSON.stringify(text)} allows what ${pattern} does, with silence anywhere`, (t) => {
    const graph = arcsOf(text);
    const allowed = (words) =>
      sentences(4).filter((sentence) => weightOf(graph, words(sentence.split(''))) > -Infinity);
    const expected = sentences(4).filter((sentence) => pattern.test(sentence));
    t.deepEqual(
      allowed((words) => words),
      expected,
    );
    t.deepEqual(
      allowed((words) => ['BG', ...words.flatMap((word) => [word, 'BG'])]),
      expected,
    );
  });
}

test('each of n alternatives costs ln(n), and each word its penalty', (t) => {
  const cost = (weights) => -weightOf(arcsOf('< a | b | GG | c >', weights), ['a', 'BG', 'GG']);
  t.true(Math.abs(cost() - 2 * Math.log(4)) < 1e-6);
  t.true(cost({ weighted: false }) === 0);
  t.is(cost({ weighted: false, wordPenalty: 3 }), 6);
});

test('a word loop grows with its words, not their square', (t) => {
  const words = Array.from({ length: 5000 }, (_, i) => `w${i}`);
  t.is(arcsOf(`< ${words.join(' | ')} >`).arcs.length, 5005);
});

test('words are listed with their first place', (t) => {
  t.deepEqual(
    [...parseGrammar("I'll\r\n  and\\/or I'll").words],
    [
      ["I'll", { line: 1, column: 1 }],
      ['and/or', { line: 2, column: 3 }],
    ],
  );
});

for (const [text, message] of [
  ['', 'line 1, column 1: expected a word, found the end of the grammar'],
  ['a |\n | b', 'line 2, column 2: expected a word, found "|"'],
  ['< a\n  b ]', 'line 2, column 5: expected ">" to close the "<" at line 1, column 1, found "]"'],
  ['a )', 'line 1, column 3: expected the end of the grammar, found ")"'],
  ['$x = a $x;\n$x', 'line 1, column 8: $x is not defined before here'],
  ['$x = a; $x = b; $x', 'line 1, column 9: $x is defined twice'],
  ['$x = a\n$y = b;', 'line 2, column 1: expected ";" to end the definition of $x, found "$y"'],
  ['a /* b', 'line 1, column 3: this comment is never closed'],
  [
    'a { [b] | c }',
    'line 1, column 3: this loop could repeat without a word; something in it must be required',
  ],
]) {
  test(`refuses ${JSON.stringify(text)}`, (t) => {
    t.throws(() => parseGrammar(text, 'g.txt'), { code: 'GRAMMAR', message: `g.txt ${message}` });
  });
}

test('size and nesting are limited, also through variables', (t) => {
  const chain = (body) =>
    `$v0 = a; ${Array.from({ length: 200 }, (_, i) => `$v${i + 1} = ${body(`$v${i}`)};`).join('')} $v200`;
  t.throws(() => parseGrammar(chain((name) => `${name} ${name}`)), {
    code: 'LIMIT',
    message: /words/,
  });
  t.throws(() => parseGrammar(chain((name) => `${name} a`)), { code: 'LIMIT', message: /deep/ });
  t.throws(() => parseGrammar('('.repeat(100_000)), { code: 'LIMIT', message: /deep/ });
  t.throws(() => parseGrammar('a '.repeat(1_000_001)), { code: 'LIMIT', message: /characters/ });
});

test('a damaged grammar gives a graph or an error with its place', (t) => {
  const original = Buffer.from(
    '$d = a | b\\/ | c;\n$e = < $d [GG] >; /* x */\n( {BG | GG} $e $d ) # y',
  );
  const count = mutationCount(2000);
  let refused = 0;
  for (let seed = 0; seed < count; seed++) {
    try {
      arcsOf(mutate(original, seed).toString());
    } catch (error) {
      if (error.code !== 'GRAMMAR' || !/^grammar line \d+, column \d+: /.test(error.message))
        throw error;
      refused++;
    }
  }
  t.true(refused > 0 && refused < count);
});
