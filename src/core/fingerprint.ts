/** A short stand-in for a value, to notice that it changed (two lanes of FNV-1a). It proves nothing. */
export function fingerprint(value: unknown): string {
  const text = JSON.stringify(value);
  let low = 0x811c9dc5;
  let high = 0xcbf29ce4;
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(index) ^ (low >>> 15), 0x01000193);
  }
  return `${(high >>> 0).toString(36)}.${(low >>> 0).toString(36)}`;
}
