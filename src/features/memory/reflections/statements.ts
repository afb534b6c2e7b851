import type { CheckContext } from '../../../core/check.ts';
import { type Statement, statementsIn } from '../../loading/index.ts';
import { fieldsOf, isEmpty } from '../format/entry-fields.ts';
import { logOf, promotedLine } from './log.ts';

/** What the open entries say. A promoted or closed entry has been dealt with. */
export async function logStatements(context: CheckContext): Promise<Statement[]> {
  const open = (await logOf(context)).active.filter(({ main }) => !promotedLine(main));
  return open.flatMap((entry) =>
    fieldsOf(entry.main)
      .filter(
        ({ key, value }) =>
          ['surprise', 'proposal', 'improvement', 'constraint', 'decision'].includes(key) && !isEmpty(value),
      )
      .flatMap(({ value, start }) =>
        statementsIn(value, { file: entry.main.file, offset: start, owner: entry, scope: '' }),
      ),
  );
}
