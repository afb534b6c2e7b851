export const FIRST_HASH = 0x811c9dc5 | 0;

/** FNV-1a. Two texts with one hash only cost a new run. */
export function hashOf(text: string): number {
  let hash = FIRST_HASH;
  for (let at = 0; at < text.length; at++) hash = nextHash(hash, text.charCodeAt(at));
  return hash;
}

export function nextHash(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}
