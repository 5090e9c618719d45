import { HornbookError } from '../errors.js';
import { type GrammarToken, grammarTokens, type Place, placeIn } from './grammar-tokens.js';

const MAX_GRAMMAR_LENGTH = 2_000_000;
/** Both count every use of a `$variable` as its whole definition. */
const MAX_GRAMMAR_WORDS = 100_000;
const MAX_GRAMMAR_DEPTH = 100;

export type Expression =
  | ({ kind: 'word'; word: string } & Place)
  | { kind: 'sequence' | 'choice'; items: readonly Expression[] }
  | { kind: 'optional' | 'zeroOrMore' | 'oneOrMore'; item: Expression };

export interface Grammar {
  name: string;
  root: Expression;
  /** Each word as written, and where it first stands. BG and GG are among them if written. */
  words: ReadonlyMap<string, Place>;
}

/** An expression with what it would come to once its variables were written out. */
interface Parsed {
  expression: Expression;
  words: number;
  depth: number;
  mayBeEmpty: boolean;
}

const BRACKETS = new Map<string, { close: string; kind?: 'optional' | 'zeroOrMore' | 'oneOrMore' }>(
  [
    ['(', { close: ')' }],
    ['[', { close: ']', kind: 'optional' }],
    ['{', { close: '}', kind: 'zeroOrMore' }],
    ['<', { close: '>', kind: 'oneOrMore' }],
  ],
);

const describe = (token: GrammarToken): string =>
  token.kind === 'end' ? 'the end of the grammar' : `"${token.text.slice(0, 40)}"`;

class Parser {
  private position = 0;
  private readonly variables = new Map<string, Parsed>();

  constructor(
    private readonly tokens: readonly GrammarToken[],
    private readonly name: string,
  ) {}

  grammar(): Expression {
    while (this.next.kind === 'variable' && this.tokens[this.position + 1].kind === '=') {
      const variable = this.next;
      if (this.variables.has(variable.text))
        this.fail(variable, `${variable.text} is defined twice`);
      this.position += 2;
      this.variables.set(variable.text, this.choice(0));
      this.expect(';', `";" to end the definition of ${variable.text}`);
    }
    const { expression } = this.choice(0);
    this.accept(';');
    this.expect('end', 'the end of the grammar');
    return expression;
  }

  private get next(): GrammarToken {
    return this.tokens[this.position];
  }

  private choice(nesting: number): Parsed {
    const start = this.next;
    const items = [this.sequence(nesting)];
    while (this.accept('|')) items.push(this.sequence(nesting));
    return this.group('choice', items, start);
  }

  private sequence(nesting: number): Parsed {
    const start = this.next;
    const items: Parsed[] = [];
    for (let item; (item = this.item(nesting));) items.push(item);
    if (items.length === 0) this.fail(start, `expected a word, found ${describe(start)}`);
    return this.group('sequence', items, start);
  }

  private item(nesting: number): Parsed | undefined {
    const token = this.next;
    const { text, line, column } = token;
    if (this.accept('word')) {
      const expression: Expression = { kind: 'word', word: text, line, column };
      return { expression, words: 1, depth: 0, mayBeEmpty: false };
    }
    // A variable before "=" starts the next definition, after a forgotten ";".
    if (token.kind === 'variable' && this.tokens[this.position + 1].kind !== '=') {
      this.position++;
      const value =
        this.variables.get(text) ?? this.fail(token, `${text} is not defined before here`);
      return this.deeper(value, token);
    }
    const bracket = BRACKETS.get(token.kind);
    if (!bracket) return undefined;
    this.checkDepth(nesting + 1, token);
    this.position++;
    const inner = this.deeper(this.choice(nesting + 1), token);
    this.expect(
      bracket.close,
      `"${bracket.close}" to close the "${text}" at line ${line}, column ${column}`,
    );
    const { kind } = bracket;
    if (!kind) return inner;
    if (kind !== 'optional' && inner.mayBeEmpty) {
      this.fail(token, 'this loop could repeat without a word; something in it must be required');
    }
    return {
      ...inner,
      expression: { kind, item: inner.expression },
      mayBeEmpty: kind !== 'oneOrMore',
    };
  }

  private group(kind: 'sequence' | 'choice', items: Parsed[], start: Place): Parsed {
    if (items.length === 1) return items[0];
    const words = items.reduce((sum, item) => sum + item.words, 0);
    if (words > MAX_GRAMMAR_WORDS) {
      this.fail(start, `this comes to over ${MAX_GRAMMAR_WORDS} words, the limit`, 'LIMIT');
    }
    return {
      expression: { kind, items: items.map((item) => item.expression) },
      words,
      depth: items.reduce((deepest, item) => Math.max(deepest, item.depth), 0),
      mayBeEmpty: items[kind === 'choice' ? 'some' : 'every']((item) => item.mayBeEmpty),
    };
  }

  private deeper(parsed: Parsed, place: Place): Parsed {
    this.checkDepth(parsed.depth + 1, place);
    return { ...parsed, depth: parsed.depth + 1 };
  }

  private checkDepth(depth: number, place: Place): void {
    if (depth <= MAX_GRAMMAR_DEPTH) return;
    this.fail(
      place,
      `brackets and variables nest over ${MAX_GRAMMAR_DEPTH} deep, the limit`,
      'LIMIT',
    );
  }

  private accept(kind: string): boolean {
    const found = this.next.kind === kind;
    if (found) this.position++;
    return found;
  }

  private expect(kind: string, wanted: string): void {
    if (!this.accept(kind))
      this.fail(this.next, `expected ${wanted}, found ${describe(this.next)}`);
  }

  private fail(place: Place, cause: string, code: 'GRAMMAR' | 'LIMIT' = 'GRAMMAR'): never {
    throw new HornbookError(code, `${placeIn(this.name, place)}: ${cause}`);
  }
}

function collectWords(expression: Expression, words: Map<string, Place>): Map<string, Place> {
  if (expression.kind !== 'word') {
    const items = 'item' in expression ? [expression.item] : expression.items;
    for (const item of items) collectWords(item, words);
  } else if (!words.has(expression.word)) {
    words.set(expression.word, { line: expression.line, column: expression.column });
  }
  return words;
}

/** Parses HTK's notation. `name` is what errors call the grammar: its file, say. */
export function parseGrammar(text: string, name = 'grammar'): Grammar {
  if (text.length > MAX_GRAMMAR_LENGTH) {
    const cause = `has ${text.length} characters; the limit is ${MAX_GRAMMAR_LENGTH}`;
    throw new HornbookError('LIMIT', `${name} ${cause}`);
  }
  const root = new Parser(grammarTokens(text, name), name).grammar();
  return { name, root, words: collectWords(root, new Map()) };
}
