// Small pieces of English, for every layer that writes a sentence.

export function amount(count: number, noun: string, plural = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ',')} ${count === 1 ? noun : plural}`;
}

export function sizeOf(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 3);
  return power === 0 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${['KB', 'MB', 'GB'][power - 1]}`;
}

/** Such as "a, b and 3 more". One item past the limit is named, since that is no longer than to count it. */
export function listed(items: readonly string[], most = 5): string {
  const shown = items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** At most this many characters, the ellipsis included. Redact first: a cut can leave the half of a secret that no pattern knows. */
export function cutTo(text: string, most: number): string {
  const characters = [...text.slice(0, most * 2 + 1)];
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : text;
}
