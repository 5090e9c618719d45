/** A RIFF chunk. `length` overrides the length that its header states. */
export function chunk(tag, body, length = body.length) {
  const header = Buffer.alloc(8, tag);
  header.writeUInt32LE(length, 4);
  return Buffer.concat([header, body, Buffer.alloc(body.length % 2)]);
}

/** The format chunk of 16-bit or 32-bit float audio. */
export function formatChunk({ rate = 16_000, channels = 1, float = false } = {}) {
  const width = float ? 4 : 2;
  const body = Buffer.alloc(16);
  body.writeUInt16LE(float ? 3 : 1, 0);
  body.writeUInt16LE(channels, 2);
  body.writeUInt32LE(rate, 4);
  body.writeUInt32LE(rate * channels * width, 8);
  body.writeUInt16LE(channels * width, 12);
  body.writeUInt16LE(8 * width, 14);
  return chunk('fmt ', body);
}

export const riff = (chunks, length?) =>
  chunk('RIFF', Buffer.concat([Buffer.from('WAVE'), ...chunks]), length);

const toInteger = (sample) => Math.max(-32_768, Math.min(32_767, Math.round(sample * 32_768)));

export const pcm16 = (samples) => Buffer.from(Int16Array.from(samples, toInteger).buffer);

/** A WAV file of interleaved samples. The default is 16-bit mono at 16 kHz. */
export function wavBytes(samples, format = {}) {
  const data = format.float ? Buffer.from(Float32Array.from(samples).buffer) : pcm16(samples);
  return riff([formatChunk(format), chunk('data', data)]);
}
