import type { CallToolResult, McpServer, ToolAnnotations } from '@modelcontextprotocol/server';
import type * as z from 'zod';
import { stopIfCancelled } from '../../core/cancel.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import { textOrWithheld } from '../../core/secrets/unknown.ts';
import type { StoreOptions } from '../../features/twining/index.ts';

export const READS: ToolAnnotations = {
  readOnlyHint: true,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
};
export const CHANGES: ToolAnnotations = {
  readOnlyHint: false,
  destructiveHint: true,
  idempotentHint: false,
  openWorldHint: false,
};

interface Tool<Input extends z.ZodObject> {
  title: string;
  description: string;
  inputSchema: Input;
  annotations: ToolAnnotations;
}

/** Registers tools for one project. Their results are redacted, and they run one at a time, or two would wait for one lock. */
export class Toolbox {
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly server: McpServer,
    readonly root: string,
    readonly options: StoreOptions,
  ) {}

  /** One of ours, which answers by its schema and fails with `isError`. */
  add<Input extends z.ZodObject, Output extends z.ZodObject>(
    name: string,
    tool: Tool<Input> & { outputSchema: Output },
    run: (input: z.output<Input>, signal: AbortSignal) => Promise<z.input<Output>>,
  ): void {
    this.register(name, tool, async (input, signal) => {
      try {
        const structuredContent = redacted(await run(input, signal));
        return { ...asText(structuredContent), structuredContent };
      } catch (error) {
        const { code, hint } =
          error instanceof UserError ? error : { code: 'internal-error', hint: 'This is a bug in harness-gc.' };
        return { ...asText(redacted({ error: { code, message: messageOf(error), hint } })), isError: true };
      }
    });
  }

  /** One of Twining's, whose failures are results like any other. `codes` has Twining's for those of ours that it tells apart. */
  addTwining<Input extends z.ZodObject>(
    name: string,
    { codes = {}, ...tool }: Tool<Input> & { codes?: Record<string, string> },
    run: (input: z.output<Input>, signal: AbortSignal) => Promise<object>,
  ): void {
    this.register(name, tool, async (input, signal) => {
      try {
        return asText(redacted(await run(input, signal)));
      } catch (error) {
        const known = error instanceof UserError ? error : undefined;
        const code = (known && codes[known.code]) ?? 'INTERNAL_ERROR';
        return asText(
          redacted({ error: true, message: [messageOf(error), known?.hint].filter(Boolean).join(' '), code }),
        );
      }
    });
  }

  private register<Input extends z.ZodObject>(
    name: string,
    tool: Tool<Input>,
    run: (input: z.output<Input>, signal: AbortSignal) => Promise<CallToolResult>,
  ): void {
    const declared: Tool<z.ZodObject> = tool;
    this.server.registerTool(name, declared, (input, { mcpReq: { signal } }) => {
      const result = this.last.then(async () => {
        await stopIfCancelled(signal);
        return run(tool.inputSchema.parse(input), signal);
      });
      this.last = result.catch(() => undefined);
      return result;
    });
  }
}

function redacted(value: object): Record<string, unknown> {
  return JSON.parse(
    JSON.stringify(value, (_, item: unknown) => (typeof item === 'string' ? textOrWithheld(item) : item)),
  );
}

function asText(value: object): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value) }] };
}
