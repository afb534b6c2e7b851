// Runs in the reader's browser. Without it the page is whole, only unfiltered.

const root = document.documentElement;

function all<Found extends HTMLElement>(parent: ParentNode, selector: string): Found[] {
  return [...parent.querySelectorAll<Found>(selector)];
}

function setUpFilter(container: HTMLElement): void {
  const search = container.querySelector('input');
  const status = container.querySelector('[role=status]');
  const more = container.querySelector<HTMLElement>('[data-more]');
  if (!search || !status || !more) return;
  const facets = all<HTMLSelectElement>(container, '[data-facet]');
  const items = all(container, '[data-item]').map((element) => {
    const group = element.closest<HTMLElement>('[data-group]');
    const text = `${group?.dataset.group ?? ''} ${element.querySelector('[data-text]')?.textContent}`.toLowerCase();
    return { element, group, text };
  });
  let shown: typeof items = [];
  const pageSize = Number(container.dataset.size);
  let most = pageSize;

  // Only a page of the matches is laid out, which is what keeps ten thousand quick.
  const update = (): void => {
    const words = search.value.toLowerCase().split(/\s+/);
    const chosen = facets.filter(({ value }) => value !== '');
    const matches = items.filter(
      ({ element, text }) =>
        words.every((word) => text.includes(word)) &&
        chosen.every(({ dataset, value }) => element.dataset[dataset.facet ?? '']?.split(' ').includes(value)),
    );
    for (const { element, group } of shown) for (const one of [element, group]) one?.classList.remove('shown');
    shown = matches.slice(0, most);
    for (const { element, group } of shown) for (const one of [element, group]) one?.classList.add('shown');
    const [some, matching, total] = [shown, matches, items].map(({ length }) => length.toLocaleString('en-US'));
    status.textContent = `Showing ${some} of ${matching}${matches.length < items.length ? `, filtered from ${total}` : ''}`;
    more.hidden = shown.length === matches.length;
  };

  container.addEventListener('input', () => {
    most = pageSize;
    update();
  });
  more.addEventListener('click', () => {
    const next = shown.length;
    most *= 5;
    update();
    // The button may be gone now, and the keyboard should go on where the new items start.
    const first = shown[next]?.element;
    first?.setAttribute('tabindex', '-1');
    first?.focus({ preventScroll: true });
  });

  // A link may lead to an item that is filtered out, or beyond the page.
  const reveal = (hash: string): void => {
    const item = items.find(({ element }) => `#${element.id}` === hash);
    if (!item) return;
    if (!shown.includes(item)) {
      for (const control of facets) control.value = '';
      search.value = item.group?.dataset.group ?? item.element.querySelector('b')?.textContent ?? '';
      most = Number.POSITIVE_INFINITY;
      update();
    }
    for (const one of [item.element, item.group]) if (one instanceof HTMLDetailsElement) one.open = true;
    item.element.scrollIntoView();
  };
  document.addEventListener('click', ({ target }) => {
    if (target instanceof HTMLAnchorElement) reveal(target.hash);
  });
  update();
  reveal(location.hash);
}

// Set before the body is parsed, so that what the filter will hide is never laid out.
root.classList.add('has-script');
document.addEventListener('DOMContentLoaded', () => {
  for (const container of all(document, '[data-filter]')) setUpFilter(container);
  document.getElementById('theme')?.addEventListener('click', () => {
    const isDark = root.dataset.theme
      ? root.dataset.theme === 'dark'
      : matchMedia('(prefers-color-scheme: dark)').matches;
    root.dataset.theme = isDark ? 'light' : 'dark';
  });
});
