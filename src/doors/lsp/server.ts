import { setImmediate } from 'node:timers/promises';
import {
  createConnection,
  DidChangeWatchedFilesNotification,
  type ExecuteCommandParams,
  type InitializeParams,
  type InitializeResult,
  MarkupKind,
  MessageType,
  TextDocumentSyncKind,
  TextDocuments,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import manifest from '../../../package.json' with { type: 'json' };
import { UserError } from '../../core/errors.ts';
import { reasonOf } from '../../engine/examine.ts';
import { selectChecks } from '../../engine/select-checks.ts';
import { ACTION_KINDS, codeActions } from './code-actions.ts';
import { COMMANDS, type Editor, fixFinding, ignoreFinding } from './commands.ts';
import { hoverAt } from './diagnostics.ts';
import type { Buffers } from './edits.ts';
import { findingsIn, Publisher } from './publisher.ts';
import { type Opened, Workspace, type WorkspaceOptions } from './workspace.ts';

const OFFER: InitializeResult = {
  serverInfo: { name: 'harness-gc', version: manifest.version },
  capabilities: {
    // Where an editor counts lines in another way, changes by range would garble our copy, and fixes would rest on that.
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Full, save: true },
    hoverProvider: true,
    codeActionProvider: { codeActionKinds: ACTION_KINDS },
    executeCommandProvider: { commands: Object.values(COMMANDS) },
    workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  },
};

/** Serves an editor on stdin and stdout, until it says `exit` or goes away. */
export async function serve(options: WorkspaceOptions): Promise<void> {
  // A misspelt check is refused here, and not in every project.
  await selectChecks(options.only, options.skip);
  new Server(options).listen();
}

class Server {
  private readonly connection = createConnection(process.stdin, process.stdout);
  private readonly documents = new TextDocuments(TextDocument);
  private readonly publisher = new Publisher(this.connection);
  private readonly workspace: Workspace;
  private client: InitializeParams['capabilities'] = {};
  /** Finding a document's project takes a while, and what comes after must wait for it. */
  private events: Promise<void> = Promise.resolve();
  /** One at a time, so that each plans on what the last has left. */
  private commands: Promise<void> = Promise.resolve();

  constructor(options: WorkspaceOptions) {
    this.workspace = new Workspace(options, () => this.publisher.publish(this.workspace));
  }

  listen(): void {
    const { connection, documents, workspace } = this;
    connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
      this.client = capabilities;
      const folders = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
      connection.onInitialized(() => this.start(folders));
      return OFFER;
    });
    documents.onDidChangeContent(({ document }) => this.inOrder(() => this.update(document)));
    documents.onDidClose(({ document }) => this.inOrder(() => workspace.close(document.uri)));
    documents.onDidSave(() => this.lookAtDisk());
    connection.onDidChangeWatchedFiles(() => this.lookAtDisk());

    connection.onHover(async ({ textDocument, position }) => {
      const opened = await this.openedAt(textDocument.uri);
      const isMarkdown = this.client.textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown) === true;
      return opened ? hoverAt(opened.document, position, findingsIn(opened) ?? [], isMarkdown) : null;
    });
    connection.onCodeAction(async (params) => {
      const opened = await this.openedAt(params.textDocument.uri);
      const actions = opened && codeActions(opened, params, this.buffersBeside(opened));
      return (await actions?.catch((error) => this.complain(error))) ?? [];
    });
    connection.onExecuteCommand(async (params) => {
      this.commands = this.commands.then(() => this.execute(params)).catch((error) => this.complain(error));
      await this.commands;
      return null;
    });
    connection.onShutdown(async () => {
      await this.commands;
      for (const { follower } of workspace.projects.values()) follower.stop();
    });
    documents.listen(connection);
    connection.listen();
  }

  private start(folders: string[]): void {
    const { connection, workspace, client } = this;
    for (const uri of folders) this.inOrder(() => workspace.addFolder(uri));
    if (client.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        for (const { uri } of added) this.inOrder(() => workspace.addFolder(uri));
        for (const { uri } of removed) this.inOrder(async () => workspace.removeFolder(uri));
      });
    }
    // The editor's word only makes us look sooner: many leave out .git, and some report only their own writes.
    if (client.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
      connection.client
        .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] })
        .catch(() => undefined);
    }
  }

  /** The library reads one message in each turn of the event loop. Edits that are waiting get one answer. */
  private async update(document: TextDocument): Promise<void> {
    for (let seen: number | undefined; seen !== document.version; await setImmediate().then(setImmediate))
      seen = document.version;
    await this.workspace.update(document);
  }

  private async execute({ command, arguments: given = [] }: ExecuteCommandParams): Promise<void> {
    const [uri = '', id = '', reason = ''] = given.map(String);
    const opened = await this.openedAt(uri);
    if (command !== COMMANDS.check) {
      if (!opened || !Object.values(COMMANDS).includes(command)) {
        const hint = 'Choose it from the code actions of a finding.';
        throw new UserError(`${command} is no command for an open document.`, { code: 'usage', hint });
      }
      const editor = this.editorOf(opened);
      const done =
        command === COMMANDS.fix ? fixFinding(opened, id, editor) : ignoreFinding(opened, id, reason, editor);
      this.publisher.show(MessageType.Info, await done);
    }
    await this.events;
    await Promise.all([...this.workspace.projects.values()].map(({ follower }) => follower.current()));
  }

  private editorOf(opened: Opened): Editor {
    const { connection, workspace, client } = this;
    return {
      buffers: this.buffersBeside(opened),
      env: workspace.options.env,
      applyEdit: client.workspace?.applyEdit
        ? async (edit) => (await connection.workspace.applyEdit(edit)).applied
        : undefined,
    };
  }

  private buffersBeside(opened: Opened): Buffers {
    return {
      of: (path) => {
        const named = this.workspace.openedAs(opened.project, path).filter(findingsIn);
        return (named.find((one) => one === opened) ?? named[0])?.document;
      },
      checksVersions: this.client.workspace?.workspaceEdit?.documentChanges === true,
    };
  }

  private async openedAt(uri: string): Promise<Opened | undefined> {
    await this.events;
    return this.workspace.opened.get(uri);
  }

  private inOrder(work: () => Promise<void>): void {
    this.events = this.events.then(work).catch((error) => this.complain(error));
  }

  private lookAtDisk(): void {
    for (const { follower } of this.workspace.projects.values()) follower.lookSoon();
  }

  private complain(error: unknown): undefined {
    this.publisher.show(MessageType.Error, reasonOf(error));
  }
}
