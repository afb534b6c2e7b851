// The part of the address after `#`: the filters as `key=value`, and at most one bare word, the id of a place.

export function choicesIn(hash: string): URLSearchParams {
  return new URLSearchParams([...new URLSearchParams(hash.slice(1))].filter(([, value]) => value !== ''));
}

export function placeIn(hash: string): string | undefined {
  return [...new URLSearchParams(hash.slice(1))].find(([, value]) => value === '')?.[0];
}

export function hashOf(choices: URLSearchParams, place?: string): string {
  const text = [choices.toString(), place].filter(Boolean).join('&');
  return text && `#${text}`;
}

/** An entry of the history has a state once we have shown it. The browser then knows where the reader was in it. */
export function go(hash: string, how: 'pushState' | 'replaceState'): void {
  history[hash === location.hash ? 'replaceState' : how]({}, '', location.href.replace(/#.*/, '') + hash);
}
