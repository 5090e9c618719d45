import type { Column } from '../engine/trees.js';
import { HornbookError } from '../errors.js';
import { FEATURES } from '../prosody/features.js';
import { UNKNOWN_LABEL } from '../prosody/norm-tree.js';
import type { Site } from '../prosody/sites.js';
import { seededRandom } from '../stats/random.js';

/** Beyond this many, instances are a random sample, so that memory stays flat. */
const MOST_INSTANCES = 1_000_000;
const HOLD_OUT_EVERY = 4;

const ALL_FEATURES = [...FEATURES];

/** Where an instance came from, by number. */
export interface Source {
  speaker: number;
  recording: number;
}

export interface FeatureColumn {
  name: string;
  labels?: string[];
  column: Column;
}

/** The training rows of one attribute: a byte for each feature, and the value that was measured. */
export class Instances {
  readonly values: number[] = [];
  readonly #sources: Source[] = [];
  readonly #codes = ALL_FEATURES.map(() => new Map<string, number>());
  readonly #random = seededRandom(1);
  #cells = new Uint8Array(1024 * ALL_FEATURES.length);
  #offered = 0;

  constructor(private readonly capacity = MOST_INSTANCES) {}

  add(site: Site, value: number, source: Source): void {
    const seen = this.#offered++;
    const row = seen < this.capacity ? seen : Math.floor(this.#random() * (seen + 1));
    if (row >= this.capacity) return;
    const start = row * ALL_FEATURES.length;
    if (start === this.#cells.length) {
      const larger = new Uint8Array(2 * start);
      larger.set(this.#cells);
      this.#cells = larger;
    }
    ALL_FEATURES.forEach(([, feature], at) => {
      this.#cells[start + at] =
        feature.kind === 'numeric' ? feature.of(site) : this.#code(at, feature.of(site));
    });
    this.values[row] = value;
    this.#sources[row] = source;
  }

  columns(): FeatureColumn[] {
    return ALL_FEATURES.map(([name, { kind }], at) => {
      const values = new Uint8Array(this.values.length);
      for (let row = 0; row < values.length; row++) {
        values[row] = this.#cells[row * ALL_FEATURES.length + at];
      }
      const labels = kind === 'categorical' ? [...this.#codes[at].keys()] : undefined;
      return { name, labels, column: { kind, values } };
    });
  }

  /** Marks every fourth speaker, or every fourth recording of a lone one. Null for one recording. */
  heldOut(): Uint8Array | null {
    for (const unit of ['speaker', 'recording'] as const) {
      const all = [...new Set(this.#sources.map((source) => source[unit]))];
      if (all.length < 2) continue;
      const held = new Set(all.filter((_, at) => at % HOLD_OUT_EVERY === 1));
      return Uint8Array.from(this.#sources, (source) => Number(held.has(source[unit])));
    }
    return null;
  }

  #code(feature: number, label: string): number {
    const codes = this.#codes[feature];
    if (!codes.has(label)) {
      if (codes.size === UNKNOWN_LABEL) {
        throw new HornbookError(
          'LIMIT',
          `norms can tell ${UNKNOWN_LABEL - 1} phones apart at most`,
        );
      }
      codes.set(label, codes.size);
    }
    return codes.get(label)!;
  }
}
