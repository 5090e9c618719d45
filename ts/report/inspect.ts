import { type ModelFile, readAnyModelFile } from '../engine/model-file.js';
import { describeTree, type TreeSummary } from '../prosody/describe.js';
import { Norms } from '../prosody/norms.js';
import { sum } from '../stats/summary.js';

export interface ModelSummary {
  kind: string;
  id: string;
  formatVersion: number;
  /** How many numbers it holds. */
  parameters: number;
  /** Its settings, and what it was built on. */
  facts: Record<string, unknown>;
  /** Norms only. */
  trees?: TreeSummary[];
}

type Details = Pick<ModelSummary, 'facts' | 'trees'>;

async function detailsOf(path: string, { kind, settings }: ModelFile): Promise<Details> {
  if (kind === 'norms') {
    const { origin, trees } = await Norms.load(path);
    return { facts: { ...origin }, trees: Object.values(trees).map(describeTree) };
  }
  // A verifier also holds every dictionary entry, which would bury the rest.
  const { dictionaries: _, ...facts } = settings as Record<string, unknown>;
  return { facts };
}

/** Describes a model file of any kind, once its checksum has been verified. */
export async function inspectModel(path: string): Promise<ModelSummary> {
  const file = await readAnyModelFile(path);
  const { kind, id, formatVersion, tensors } = file;
  const parameters = sum(Object.values(tensors).map(({ length }) => length));
  return { kind, id, formatVersion, parameters, ...(await detailsOf(path, file)) };
}
