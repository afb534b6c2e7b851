import { fieldsOf, idOf, type Reflection, said, taskOf } from '../../../../features/memory/index.ts';

/** Enough to find an entry again. */
export function entryRef(entry: Reflection): {
  id: string;
  date: string | null;
  file: string;
  line: number;
  task: string;
} {
  const { file, start } = entry.main;
  return {
    id: idOf(entry),
    date: entry.date ?? null,
    file: file.path,
    line: file.position(start).line,
    task: taskOf(entry),
  };
}

export function entryJson(entry: Reflection): object {
  const { main, isArchived } = entry;
  const fields = Object.fromEntries(fieldsOf(main).map(({ name, value }) => [name, value]));
  return {
    ...entryRef(entry),
    surprise: said(entry, 'surprise'),
    archived: isArchived,
    fields,
    text: main.file.slice(main),
  };
}
