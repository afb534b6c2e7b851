import { choicesIn, go, hashOf, placeIn } from './address.ts';

/** The smallest thing that a filter can hide: a part of an item, or an item that has no parts. */
interface Leaf {
  element: HTMLElement;
  text: string;
}

interface Item {
  element: HTMLElement;
  group: HTMLElement | null;
  leaves: Leaf[];
  hasParts: boolean;
}

export function all<Found extends HTMLElement>(parent: ParentNode, selector: string): Found[] {
  return [...parent.querySelectorAll<Found>(selector)];
}

const figure = (count: number): string => count.toLocaleString('en-US');

function itemOf(element: HTMLElement): Item {
  const group = element.closest<HTMLElement>('[data-group]');
  const textOf = (one: HTMLElement): string => one.querySelector('[data-text]')?.textContent ?? '';
  const own = `${group?.dataset.group ?? ''} ${textOf(element)}`;
  const parts = all(element, '[data-part]').map((part) => ({
    element: part,
    text: `${own} ${textOf(part)}`.toLowerCase(),
  }));
  const hasParts = parts.length > 0;
  return { element, group, hasParts, leaves: hasParts ? parts : [{ element, text: own.toLowerCase() }] };
}

/** A list that `filterable` wrote. The address holds all its state: the controls write there, and `show` reads it. */
export class List {
  private readonly controls: (HTMLInputElement | HTMLSelectElement)[];
  private readonly items: Item[];
  /** The names in the address of the search words, and of how many items are laid out. */
  private readonly searchKey: string;
  private readonly lengthKey: string;
  private shown: Item[] = [];
  private matching = 0;
  private lastChoices = '';

  constructor(
    readonly container: HTMLElement,
    onChange: () => void,
  ) {
    this.controls = all(container, '.filters [name]');
    this.items = all(container, '[data-item]').map(itemOf);
    this.searchKey = this.controls[0]?.name ?? '';
    this.lengthKey = `${container.dataset.items}-shown`;
    const choose = (values: Record<string, string>, how: 'pushState' | 'replaceState'): void => {
      const choices = choicesIn(location.hash);
      for (const [key, value] of Object.entries({ [this.lengthKey]: '', ...values }))
        if (value === '') choices.delete(key);
        else choices.set(key, value);
      go(hashOf(choices), how);
      onChange();
    };

    // All the keystrokes of one search are one step for Back.
    let typedAt: string | undefined;
    for (const control of this.controls)
      control.addEventListener('input', () => {
        const isSearch = control.name === this.searchKey;
        choose({ [control.name]: control.value }, isSearch && typedAt === location.hash ? 'replaceState' : 'pushState');
        typedAt = isSearch && control.value !== '' ? location.hash : undefined;
      });
    this.part('[data-clear]').addEventListener('click', () => {
      choose(Object.fromEntries(this.controls.map(({ name }) => [name, ''])), 'pushState');
      this.controls[0]?.focus();
    });
    this.part('[data-more]').addEventListener('click', () => {
      const next = this.shown.length;
      choose({ [this.lengthKey]: String(next * 5) }, 'replaceState');
      // The button may be gone now, and the keyboard should go on where the new items start.
      focusOn(this.shown[next]?.element);
    });
  }

  /** Whether the address filters this list. */
  get isFiltered(): boolean {
    return this.controls.some(({ value }) => value !== '');
  }

  /** Only a page of the matches is laid out, which is what keeps ten thousand quick. Paper gets them all. */
  show(): void {
    const choices = choicesIn(location.hash);
    for (const control of this.controls) setValue(control, choices.get(control.name) ?? '');
    const words = (choices.get(this.searchKey) ?? '').toLowerCase().split(/\s+/);
    const facets = this.controls.filter(({ name, value }) => name !== this.searchKey && value !== '');
    const current = JSON.stringify(this.controls.map(({ value }) => value));
    const hasChanged = current !== this.lastChoices;
    this.lastChoices = current;

    let parts = 0;
    const matches = this.items.filter(({ element, leaves, hasParts }) => {
      const fitting = leaves.filter((leaf) => {
        const fits =
          words.every((word) => leaf.text.includes(word)) &&
          facets.every(({ name, value }) => (leaf.element.dataset[name] ?? element.dataset[name]) === value);
        leaf.element.classList.toggle('unfit', !fits);
        return fits;
      }).length;
      element.classList.toggle('unfit', fitting === 0);
      if (hasParts) {
        parts += fitting;
        sayShown(element, fitting, leaves.length);
        const toggle = element.querySelector('details');
        if (toggle && hasChanged) toggle.open = this.isFiltered;
      }
      return fitting > 0;
    });

    // A link may lead to an item beyond the page.
    const place = placeIn(location.hash);
    const wanted = matches.findIndex(({ element }) => element.id === place) + 1;
    const most = Math.max(Number(choices.get(this.lengthKey)) || 0, Number(this.container.dataset.size));
    for (const { element, group } of this.shown) for (const one of [element, group]) one?.classList.remove('shown');
    this.shown = matches.filter((_, at) => at < most || at + 1 === wanted);
    for (const { element, group } of this.shown) for (const one of [element, group]) one?.classList.add('shown');
    this.matching = matches.length;
    this.countGroups(matches);
    this.sayCount(parts);
  }

  private countGroups(matches: Item[]): void {
    const counts = new Map<HTMLElement, { total: number; matching: number; shown: number }>();
    const add = (items: Item[], key: 'total' | 'matching' | 'shown'): void => {
      for (const { group } of items) {
        if (!group) continue;
        const count = counts.get(group) ?? { total: 0, matching: 0, shown: 0 };
        count[key]++;
        counts.set(group, count);
      }
    };
    add(this.items, 'total');
    add(matches, 'matching');
    add(this.shown, 'shown');
    for (const [group, { total, matching, shown }] of counts) {
      group.classList.toggle('unfit', matching === 0);
      sayShown(group, shown, total, matching);
    }
  }

  private sayCount(parts: number): void {
    const { items, parts: partsNoun } = this.container.dataset;
    const [shown, total] = [this.shown.length, this.items.length];
    const allParts = this.items.reduce((sum, { hasParts, leaves }) => sum + (hasParts ? leaves.length : 0), 0);
    const filters = this.controls.flatMap(({ name, value }) =>
      value === '' ? [] : name === this.searchKey ? `"${value}"` : `${name} ${value}`,
    );
    const status = this.part('[role=status]');
    const rest = this.isFiltered
      ? `, filtered from ${figure(total)}${partsNoun ? `, with ${figure(parts)} of ${figure(allParts)} ${partsNoun}` : ''}`
      : '';
    status.textContent = `Showing ${figure(shown)} of ${figure(this.matching)}${rest}`;
    // Paper has no controls to tell what was chosen.
    this.part('.count').dataset.printed = this.isFiltered
      ? `Filtered by ${filters.join(', ')}: ${figure(this.matching)} of ${figure(total)} ${items}${partsNoun ? `, ${figure(parts)} of ${figure(allParts)} ${partsNoun}` : ''}.`
      : '';
    this.part('[data-more]').hidden = shown === this.matching;
    this.part('[data-clear]').hidden = !this.isFiltered;
  }

  private part(selector: string): HTMLElement {
    return this.container.querySelector<HTMLElement>(selector) ?? document.createElement('span');
  }
}

/** A link may name a choice that this page does not have, such as a file that has been mended since. */
function setValue(control: HTMLInputElement | HTMLSelectElement, value: string): void {
  if (control instanceof HTMLSelectElement && ![...control.options].some((option) => option.value === value))
    control.add(new Option(value, value));
  if (control.value !== value) control.value = value;
}

/** A heading counts all that is under it, so it says when less is to be seen. */
function sayShown(owner: HTMLElement, shown: number, total: number, printed = shown): void {
  const label = owner.querySelector<HTMLElement>('[data-shown]');
  if (!label) return;
  const textFor = (count: number): string => (count < total ? ` (${figure(count)} shown)` : '');
  label.dataset.shown = textFor(shown);
  label.dataset.printed = textFor(printed);
}

export function focusOn(element: HTMLElement | undefined): void {
  element?.setAttribute('tabindex', '-1');
  element?.focus({ preventScroll: true });
}
