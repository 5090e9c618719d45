import { lstat, realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import { HornbookError } from '../errors.js';
import { fileError } from '../files.js';

/** The folder that a worker stays under. */
export class Root {
  private constructor(readonly path: string) {}

  static async open(path: string): Promise<Root> {
    try {
      if (!(await stat(path)).isDirectory()) throw new Error('it is not a folder');
      return new Root(await realpath(path));
    } catch (error) {
      throw fileError('work under', path, error);
    }
  }

  /** Throws unless `path`, which need not exist yet, leads under the root through all its links. */
  async confine(path: string): Promise<void> {
    const plain = isAbsolute(path) && !path.split(/[\\/]/).includes('..');
    const real = plain ? await realAncestor(path) : null;
    const route = real === null ? '..' : relative(this.path, real);
    if (route.split(sep)[0] === '..' || isAbsolute(route)) {
      throw new HornbookError('CLUSTER', `${path} is outside the worker's root, ${this.path}`);
    }
  }
}

/** Where the part of a path that exists really lies; null behind a link that leads nowhere. */
async function realAncestor(path: string): Promise<string | null> {
  try {
    return await realpath(path);
  } catch {
    const dangling = (await lstat(path).catch(() => null))?.isSymbolicLink();
    return dangling || dirname(path) === path ? null : realAncestor(dirname(path));
  }
}
