import { warn } from './output.ts';

const PATIENCE_MS = 1000;
const REDRAW_MS = 250;
const ERASE_LINE = '\r\x1b[2K';

function isTerminal(): boolean {
  return process.stderr.isTTY && process.env.TERM !== 'dumb';
}

/** One line on a terminal's stderr. It appears once work has taken a second, and leaves no trace. */
export class Progress {
  private text = '';
  private startedAt = 0;
  private timer: NodeJS.Timeout | undefined;
  private isShown = false;

  /** Starts the clock, unless it is running. */
  readonly update = (text: string): void => {
    this.text = text;
    if (this.timer) {
      // Long synchronous work starves the timer.
      this.draw();
      return;
    }
    this.startedAt = Date.now();
    this.timer = setInterval(() => this.draw(), REDRAW_MS).unref();
  };

  /** A step of long work. In a log, where no line can be erased, each gets its own. */
  readonly step = (text: string): void => {
    if (isTerminal()) this.update(text);
    else void warn(`${text}\n`);
  };

  /** A line that stays, on a terminal too. */
  readonly notice = (text: string): void => {
    if (this.isShown) process.stderr.write(ERASE_LINE);
    void warn(`${text}\n`);
  };

  stop(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    if (this.isShown) process.stderr.write(ERASE_LINE);
    this.isShown = false;
  }

  private draw(): void {
    const elapsed = Date.now() - this.startedAt;
    if (elapsed < PATIENCE_MS || !isTerminal()) return;
    // A line that wraps could not be erased, and only ASCII is sure to take one cell for each character.
    const line = `${this.text} (${Math.floor(elapsed / 1000)}s)`.replace(/[^ -~]/g, '?');
    process.stderr.write(ERASE_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
    this.isShown = true;
  }
}
