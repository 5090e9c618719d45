import type { Pronunciation } from './word.js';

/** From phones that carry their stress as a last digit: ["K", "AE1", "T"]. */
export function pronunciationOf(symbols: readonly string[]): Pronunciation {
  const stress = symbols.map((symbol) => (/\D[012]$/.test(symbol) ? Number(symbol.at(-1)) : null));
  const phones = symbols.map((symbol, i) => (stress[i] === null ? symbol : symbol.slice(0, -1)));
  return { phones, stress };
}

export function symbolsOf({ phones, stress }: Pronunciation): string[] {
  return phones.map((phone, i) => `${phone}${stress[i] ?? ''}`);
}

/** Keeps the first of those that differ only in stress, which a search cannot tell apart. */
export function distinct(pronunciations: readonly Pronunciation[]): Pronunciation[] {
  const byPhones = new Map<string, Pronunciation>();
  for (const pronunciation of pronunciations) {
    const key = pronunciation.phones.join(' ');
    if (!byPhones.has(key)) byPhones.set(key, pronunciation);
  }
  return [...byPhones.values()];
}
