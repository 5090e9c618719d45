import { readdir, stat } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { HornbookError, messageOf } from '../errors.js';
import { fileError } from '../files.js';
import { columnsFromRows, type Source } from './columns.js';
import { readKaldiDirectory } from './kaldi.js';
import { readText } from './text.js';

const RECORDING = /\.(wave?|flac|mp3|og[ga]|opus|web[ma]|mka|m4a|mp4|aac|aif[fc]?|sph|caf)$/i;
/** Files that the system hides, such as the "._" twins that macOS leaves on other disks. */
const HIDDEN = /(^|[\\/])(\.|__MACOSX)/;

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => null))?.isDirectory() ?? false;
}

/** A Kaldi data directory or a folder of recordings, and where its relative paths start. */
export async function readCorpusFolder(path: string): Promise<{ source: Source; folder: string }> {
  const files = await readdir(path, { recursive: true }).catch((error: unknown) => {
    throw fileError('read', path, error);
  });
  if (files.includes('wav.scp')) return readKaldiDirectory(path, files);
  return { source: await readRecordings(path, files), folder: resolve(path) };
}

/** Each recording's text is the .lab or .txt file beside it, and its speaker is its subfolder. */
async function readRecordings(path: string, files: string[]): Promise<Source> {
  const recordings = files.filter((file) => RECORDING.test(file) && !HIDDEN.test(file)).sort();
  if (recordings.length === 0) {
    throw new HornbookError('TABLE', `${path} holds neither recordings nor a Kaldi wav.scp`);
  }
  const byLowerCase = new Map(files.map((file) => [file.toLowerCase(), file]));
  const faults = new Map<number, string>();
  const rows: object[] = [];
  for (const audio of recordings) {
    const stem = audio.replace(RECORDING, '').toLowerCase();
    const transcript = byLowerCase.get(`${stem}.lab`) ?? byLowerCase.get(`${stem}.txt`);
    let text = null;
    try {
      if (transcript) text = (await readText(join(path, transcript))).trim();
    } catch (error) {
      faults.set(rows.length, messageOf(error));
    }
    rows.push({ audio, speaker: audio.includes(sep) ? dirname(audio) : null, text });
  }
  const columns = columnsFromRows(rows).filter(({ cells }) => cells.some(Boolean));
  return { columns, faults };
}
