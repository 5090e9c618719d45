// What a coordinator and its workers share: the connection, and the names of things in Redis.

import type * as BullMQ from 'bullmq';
import type { Redis, RedisOptions } from 'ioredis';
import { HornbookError, messageOf } from '../errors.js';

export const VERSION: string = require('../../package.json').version;

/** Each version has a queue of its own, so a worker never takes another version's job. */
export const QUEUE = `hornbook-${VERSION}`;

/** The parent of a flow's jobs, which does no work itself. */
export const FLOW = 'flow';

/** A job as it lies in the queue. */
export interface Envelope {
  run: string;
  job: unknown;
  /** The file that is to hold the result. */
  result: string;
}

/** This key exists while a run's coordinator lives. Without it, workers skip the run's jobs. */
export const leaseKey = (run: string): string => `hornbook:run:${run}`;

/** Workers subscribe to this plus their version, which shows who is there. Nothing is sent. */
export const presenceChannel = (redis: Redis): string => `hornbook:workers:${redis.options.db}:`;

export interface Connection {
  bullmq: typeof BullMQ;
  redis: Redis;
  /** For messages: the host and port, and never the password. */
  address: string;
}

const CONNECT_MS = 5000;
const RECONNECT_MS = 500;

/** Fails at once if Redis cannot be reached. Once connected, it reconnects by itself. */
export async function connect(url: string, options: RedisOptions): Promise<Connection> {
  const parsed = URL.canParse(url) ? new URL(url) : null;
  if (!parsed?.hostname || !['redis:', 'rediss:'].includes(parsed.protocol)) {
    const form = 'redis://[user:password@]host[:port][/db], or rediss:// for TLS';
    throw new HornbookError('USAGE', `the Redis URL must have the form ${form}`);
  }
  const address = `${parsed.hostname}:${parsed.port || 6379}`;
  const { bullmq, Client } = loadPeers();
  parsed.password ||= encodeURIComponent(process.env.HORNBOOK_REDIS_PASSWORD ?? '');
  const redis = new Client(parsed.href, {
    ...options,
    lazyConnect: true,
    connectTimeout: CONNECT_MS,
    retryStrategy: () => RECONNECT_MS,
  });
  try {
    await new Promise((resolve, reject) => {
      // The listener stays: ioredis prints the errors that nobody listens to.
      redis.on('error', reject);
      setTimeout(reject, CONNECT_MS, new Error('it does not answer')).unref();
      redis.connect().then(resolve, reject);
    });
  } catch (error) {
    redis.disconnect();
    // The error is not kept as the cause, since it can hold the command that sent the password.
    const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
    throw new HornbookError('CLUSTER', `cannot use Redis at ${address}: ${cause}`);
  }
  return { bullmq, redis, address };
}

function loadPeers(): { bullmq: typeof BullMQ; Client: typeof Redis } {
  try {
    return { bullmq: require('bullmq'), Client: require('ioredis').Redis };
  } catch (error) {
    const message = 'a cluster needs two more packages: run `npm install bullmq ioredis`';
    throw new HornbookError('CLUSTER', message, { cause: error });
  }
}
