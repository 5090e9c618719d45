import { HornbookError } from '../errors.js';

/** Counted from 1, as editors do. */
export interface Place {
  line: number;
  column: number;
}

export interface GrammarToken extends Place {
  /** 'word', 'variable', 'end', or the mark itself. */
  kind: string;
  text: string;
}

export function placeIn(name: string, { line, column }: Place): string {
  return `${name} line ${line}, column ${column}`;
}

const TOKEN =
  /(?<skip>\s+|\/\*[^]*?\*\/|#[^\r\n]*)|(?<mark>[|()[\]{}<>=;])|(?<word>\$?(?:[^\s|()[\]{}<>=;$\\/*]|\\\S)+)/y;

/** Splits a grammar into words, variables and marks; the last token is 'end'. */
export function grammarTokens(text: string, name: string): GrammarToken[] {
  const tokens: GrammarToken[] = [];
  let line = 1;
  let lineStart = 0;
  for (let at = 0; at < text.length; at = TOKEN.lastIndex) {
    const column = at - lineStart + 1;
    TOKEN.lastIndex = at;
    const groups = TOKEN.exec(text)?.groups;
    if (!groups) {
      const cause = text.startsWith('/*', at)
        ? 'this comment is never closed'
        : `unexpected "${text[at]}"; in a word, write it after a backslash`;
      throw new HornbookError('GRAMMAR', `${placeIn(name, { line, column })}: ${cause}`);
    }
    const { skip, mark, word } = groups;
    if (skip) {
      for (const newline of skip.matchAll(/\r\n?|\n/g)) {
        line++;
        lineStart = at + newline.index + newline[0].length;
      }
    } else if (mark) {
      tokens.push({ kind: mark, text: mark, line, column });
    } else {
      const kind = word.startsWith('$') ? 'variable' : 'word';
      tokens.push({ kind, text: word.replace(/\\(.)/g, '$1'), line, column });
    }
  }
  tokens.push({ kind: 'end', text: '', line, column: text.length - lineStart + 1 });
  return tokens;
}
