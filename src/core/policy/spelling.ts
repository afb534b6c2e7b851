/** A hint for a word that is not among the choices: the one that it is a slip for, or else all of them. */
export function didYouMean(word: string, choices: readonly string[]): string {
  const nearest = nearestWord(word, choices);
  return nearest ? `Did you mean "${nearest}"?` : `Choose from: ${choices.join(', ')}.`;
}

export function nearestWord(word: string, choices: readonly string[]): string | undefined {
  const typed = word.toLowerCase();
  const tolerance = Math.min(3, Math.ceil(typed.length / 3));
  const [nearest] = choices
    .filter((choice) => Math.abs(choice.length - typed.length) <= tolerance)
    .map((choice) => ({ choice, distance: editDistance(typed, choice.toLowerCase()) }))
    .filter(({ distance }) => distance <= tolerance)
    .sort((a, b) => a.distance - b.distance);
  return nearest?.choice ?? choices.find((choice) => typed.length > 2 && choice.toLowerCase().startsWith(typed));
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let line = 0; line < a.length; line++) {
    const row = [line + 1];
    for (let column = 0; column < b.length; column++) {
      const replaced = (above[column] ?? 0) + (a[line] === b[column] ? 0 : 1);
      row.push(Math.min(replaced, (above[column + 1] ?? 0) + 1, (row[column] ?? 0) + 1));
    }
    above = row;
  }
  return above[b.length] ?? 0;
}

/** Stricter than `nearestWord`, for text in which other words are allowed: a letter or two wrong, or two swapped. */
export function slipFor(word: string, choices: readonly string[]): string | undefined {
  if (choices.includes(word)) return undefined;
  const sorted = (text: string): string => [...text].sort().join('');
  return choices.find((choice) => {
    if (Math.abs(choice.length - word.length) > 2) return false;
    // Each letter that the other word lacks is one mistake, and counting those is far quicker.
    if (word.split('').filter((letter) => !choice.includes(letter)).length > 2) return false;
    const distance = editDistance(word, choice);
    return distance <= (choice.length < 8 ? 1 : 2) || (distance === 2 && sorted(word) === sorted(choice));
  });
}
