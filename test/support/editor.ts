// A small editor that talks to the built `lsp` command over its stdin and stdout.

import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import { resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import {
  type CodeAction,
  createProtocolConnection,
  type Diagnostic,
  type PublishDiagnosticsParams,
  type WorkspaceEdit,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { BIN, type Project, WARM } from './project.ts';

interface Setup {
  args?: string[];
  /** Absolute, or from the project's root. */
  folders?: string[];
  workspace?: object;
}

const PATIENCE_MS = 60_000;

class Editor {
  readonly server;
  readonly connection;
  readonly published: PublishDiagnosticsParams[] = [];
  readonly messages: string[] = [];
  readonly registered: string[] = [];
  /** All that the server has written. */
  traffic = '';
  private readonly documents = new Map<string, TextDocument>();
  private readonly news = new EventEmitter();

  constructor(
    private readonly project: Project,
    args: string[],
  ) {
    const server = spawn(process.execPath, [...WARM, BIN, 'lsp', ...args], { cwd: project.home, env: project.env });
    const ended = once(server, 'exit');
    onTestFinished(async () => {
      server.kill();
      await ended;
    });
    this.server = server;
    // An answer may still be on its way when the server has ended.
    const input = new PassThrough();
    input.pipe(server.stdin.on('error', () => {}));
    this.connection = createProtocolConnection(server.stdout, input);
    for (const stream of [server.stdout, server.stderr]) stream.on('data', (chunk) => (this.traffic += chunk));
    const hear = (list: unknown[], item: unknown) => {
      list.push(item);
      this.news.emit('news');
      return null;
    };
    this.connection.onNotification('textDocument/publishDiagnostics', (params) => void hear(this.published, params));
    this.connection.onNotification('window/showMessage', ({ message }) => void hear(this.messages, message));
    this.connection.onRequest('client/registerCapability', ({ registrations: [{ method }] }) =>
      hear(this.registered, method),
    );
    this.connection.onRequest('workspace/applyEdit', ({ edit }) => ({ applied: this.apply(edit) }));
    // Requests that are open then fail at once.
    this.connection.onClose(() => this.connection.dispose());
    this.connection.listen();
  }

  uri(file: string) {
    return pathToFileURL(resolve(this.project.root, file)).href;
  }

  text(file: string) {
    return this.documents.get(this.uri(file))?.getText();
  }

  open(file: string, text = fs.readFileSync(resolve(this.project.root, file), 'utf8')) {
    const uri = this.uri(file);
    this.documents.set(uri, TextDocument.create(uri, 'markdown', 1, text));
    this.notify('textDocument/didOpen', { textDocument: { uri, languageId: 'markdown', version: 1, text } });
  }

  close(file: string) {
    this.documents.delete(this.uri(file));
    this.notify('textDocument/didClose', { textDocument: { uri: this.uri(file) } });
  }

  /** Replaces some words, and returns the first answer to that version. */
  async type(file: string, old: string, text: string) {
    const document = this.documents.get(this.uri(file)) as TextDocument;
    const at = document.getText().indexOf(old);
    this.change(document, [
      { range: { start: document.positionAt(at), end: document.positionAt(at + old.length) }, text },
    ]);
    const answer = () =>
      this.published.find(({ uri, version }) => uri === document.uri && version === document.version);
    await this.until(answer);
    return this.linesOf(file, answer()?.diagnostics ?? []);
  }

  /** The latest diagnostics, each with the words that it marks if the file is open. */
  shown(file: string) {
    return this.linesOf(file, this.published.findLast(({ uri }) => uri === this.uri(file))?.diagnostics ?? []);
  }

  /** The same once the server has nothing left to do. */
  async settled(file: string) {
    await this.execute('harness-gc.check');
    return this.shown(file);
  }

  async until(test: () => unknown) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    while (!test()) {
      await once(this.news, 'news', { signal }).catch(() => {
        throw new Error(`The server did not answer as expected:\n${this.traffic}`);
      });
    }
  }

  hover(file: string, line: number, character: number): Promise<{ contents: { value: string } } | null> {
    const params = { textDocument: { uri: this.uri(file) }, position: { line, character } };
    return this.connection.sendRequest('textDocument/hover', params);
  }

  actions(file: string, line: number, context: object = {}): Promise<CodeAction[]> {
    const position = { line, character: 0 };
    return this.connection.sendRequest('textDocument/codeAction', {
      textDocument: { uri: this.uri(file) },
      range: { start: position, end: position },
      context: { diagnostics: [], ...context },
    });
  }

  async choose({ edit, command }: CodeAction) {
    if (edit) this.apply(edit);
    if (command) await this.execute(command.command, ...(command.arguments ?? []));
  }

  execute(command: string, ...given: unknown[]) {
    return this.connection.sendRequest('workspace/executeCommand', { command, arguments: given });
  }

  notify(method: string, params: object) {
    void this.connection.sendNotification(method, params);
  }

  private apply({ documentChanges = [], changes = {} }: WorkspaceEdit) {
    const plain = Object.entries(changes).map(([uri, edits]) => ({ textDocument: { uri }, edits }));
    for (const { textDocument, edits } of [...documentChanges, ...plain]) {
      const document = this.documents.get(textDocument.uri) as TextDocument;
      if ((textDocument.version ?? document.version) !== document.version) return false;
      this.change(document, [{ text: TextDocument.applyEdits(document, edits) }]);
    }
    return true;
  }

  private change(document: TextDocument, contentChanges: Parameters<typeof TextDocument.update>[1]) {
    const { uri, version } = TextDocument.update(document, contentChanges, document.version + 1);
    this.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges });
  }

  private linesOf(file: string, diagnostics: Diagnostic[]) {
    const document = this.documents.get(this.uri(file));
    return diagnostics.map(({ range, severity = 0, code, message }) =>
      [
        `${range.start.line}:${range.start.character}`,
        ['', 'error', 'warning', 'info'][severity],
        ...(code ? [code, document?.getText(range)] : [message]),
      ]
        .filter(Boolean)
        .join(' '),
    );
  }
}

export async function editorOn(project: Project, { args = [], folders = ['.'], workspace }: Setup = {}) {
  const editor = new Editor(project, args);
  await editor.connection.sendRequest('initialize', {
    processId: null,
    rootUri: null,
    workspaceFolders: folders.map((name) => ({ name, uri: editor.uri(name) })),
    capabilities: {
      textDocument: { hover: { contentFormat: ['markdown'] } },
      workspace: workspace ?? { applyEdit: true, workspaceFolders: true, workspaceEdit: { documentChanges: true } },
    },
  });
  editor.notify('initialized', {});
  return editor;
}
