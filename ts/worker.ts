import { serve, type WorkerOptions } from './jobs/worker.js';
import { alignTask } from './recognition/aligner.js';

/** Does the jobs of any run that was given the same `redis`, until `signal` fires. */
export function runWorker(options: WorkerOptions): Promise<void> {
  return serve([alignTask], options);
}
