// Runs in the reader's browser. Without it the page is whole, only unfiltered.

import { choicesIn, go, hashOf, placeIn } from './address.ts';
import { all, focusOn, List } from './list.ts';

const root = document.documentElement;

function followAddress(): void {
  const sections = all<HTMLAnchorElement>(document, 'nav a').map((link) => ({ link, place: placeIn(link.hash) }));
  const lists = all(document, '[data-filter]').map((container) => new List(container, show));

  function show(): void {
    for (const list of lists) list.show();
    // Going to another section keeps the filters.
    for (const { link, place } of sections) link.hash = hashOf(choicesIn(location.hash), place);
  }

  /** Goes to the place that the address names, or else to the list that it filters. */
  function arrive(): void {
    const place = document.getElementById(placeIn(location.hash) ?? '');
    const target = place ?? lists.find(({ isFiltered }) => isFiltered)?.container.closest('section') ?? undefined;
    const group = target?.closest('details');
    if (group) group.open = true;
    target?.scrollIntoView();
    focusOn(target);
  }

  function enter(): void {
    show();
    // After Back or a reload, the browser returns to where the reader was.
    if (history.state !== null) return;
    arrive();
    go(location.hash, 'replaceState');
  }

  document.addEventListener('click', (event) => {
    const link = event.target instanceof Element ? event.target.closest('a') : null;
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.hash, 'pushState');
    show();
    arrive();
  });
  addEventListener('popstate', enter);
  enter();
}

/** Nobody can open anything on paper. Newer browsers get the same from the style. */
function openForPrint(): void {
  let opened: HTMLDetailsElement[] = [];
  addEventListener('beforeprint', () => {
    opened = all<HTMLDetailsElement>(document, 'details:is(.file, .fix):not([open])');
    for (const one of opened) one.open = true;
  });
  addEventListener('afterprint', () => {
    for (const one of opened) one.open = false;
  });
}

function switchTheme(): void {
  const isDark = root.dataset.theme
    ? root.dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
}

// Set before the body is parsed, so that what the filter will hide is never laid out.
root.classList.add('has-script');
document.addEventListener('DOMContentLoaded', () => {
  followAddress();
  openForPrint();
  document.getElementById('theme')?.addEventListener('click', switchTheme);
});
