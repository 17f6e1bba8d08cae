import { ask, call, type Handle, type NameIn, notify, type Params, type Result } from "../host/ipc.ts";
import { lacks } from "../host/lacking.ts";
import type { AgentMessage, Usage, UserContent } from "../types/messages.ts";
import type {
	ContextEdit,
	FileEntry,
	SessionEntry,
	SessionHeader,
	SessionProjection,
	SessionTreeNode,
	UsageEntry,
} from "../types/session.ts";

export interface NewSessionOptions {
	id?: string;
	parentSession?: string;
}

export interface SessionInfo {
	path: string;
	id: string;
	cwd: string;
	name?: string;
	parentSessionPath?: string;
	created: Date;
	modified: Date;
	messageCount: number;
	firstMessage: string;
	allMessagesText: string;
}

interface State {
	header: SessionHeader;
	file: string;
	dir: string;
	name: string;
	leafId: string;
}

const collected = new FinalizationRegistry((handle: string) => notify("logs.forget", handle));

/** A handle on a session's tree in Go. Entries never change, so each crosses the pipe once. */
export class SessionManager {
	/** The name of the Go object; see ../../piapi/logs.go. */
	handle: string;
	#entries: SessionEntry[] = [];
	#byId = new Map<string, SessionEntry>();

	constructor(handle: string) {
		this.handle = handle;
		collected.register(this, handle);
	}

	static create(cwd: string, dir?: string, options?: NewSessionOptions): SessionManager {
		return new SessionManager(ask("logs.create", { ...options, cwd, dir }));
	}

	static inMemory(cwd = process.cwd(), options?: NewSessionOptions, entries?: FileEntry[]): SessionManager {
		return new SessionManager(ask("logs.inMemory", { ...options, cwd, entries }));
	}

	static open(path: string, _dir?: string, cwd = process.cwd()): SessionManager {
		return new SessionManager(ask("logs.open", { path, cwd }));
	}

	static continueRecent(cwd: string, dir?: string): SessionManager {
		return new SessionManager(ask("logs.continueRecent", { cwd, dir }));
	}

	static forkFrom(path: string, cwd: string, dir?: string, options?: NewSessionOptions): SessionManager {
		return new SessionManager(ask("logs.forkFrom", { ...options, path, cwd, dir }));
	}

	static list(cwd: string, dir?: string): Promise<SessionInfo[]> {
		return list({ cwd, dir });
	}

	static findById(cwd: string, id: string, dir?: string): string | undefined {
		return ask("logs.list", { cwd, dir }).find((info) => info.id === id)?.path;
	}

	static listAll(dir?: unknown): Promise<SessionInfo[]> {
		return list(typeof dir === "string" ? { dir } : {});
	}

	getCwd = () => this.getHeader().cwd;
	getSessionId = () => this.getHeader().id;
	getHeader = () => this.#state().header;
	getSessionDir = () => this.#state().dir;
	usesDefaultSessionDir = () => this.getCustomSessionDir() === undefined;
	getCustomSessionDir = () => {
		const { dir, header } = this.#state();
		return dir === "" || dir === ask("logs.defaultDir", header.cwd) ? undefined : dir;
	};
	getSessionFile = () => this.#state().file || undefined;
	getSessionName = () => this.#state().name || undefined;
	isPersisted = () => this.#state().file !== "";
	getLeafId = () => this.#state().leafId || null;
	getLeafEntry = () => this.getEntry(this.#state().leafId);
	getLabel = (id: string) => this.#ask("label", id) || undefined;
	getEntry = (id: string) => this.#byId.get(id) ?? this.#ask("entry", id) ?? undefined;
	getEntries = () => [...this.#sync()];
	getEntryCount = () => this.#sync().length;
	getChildren = (id: string) => this.#sync().filter((entry) => entry.parentId === id);

	/** Returns the entries from the root to the leaf, or to another entry. */
	getBranch = (to?: string): SessionEntry[] => {
		let id: string | null = to ?? this.#state().leafId;
		this.#sync();
		const path = new Set<SessionEntry>();
		for (let entry = this.#byId.get(id); entry && !path.has(entry); entry = this.#byId.get(id ?? "")) {
			path.add(entry);
			id = entry.parentId;
		}
		return [...path].reverse();
	};

	getTree = (): SessionTreeNode[] => {
		const nodes = new Map<string | null, SessionTreeNode>();
		const roots: SessionTreeNode[] = [];
		for (const entry of this.#sync()) {
			const node = { entry, children: [] };
			(nodes.get(entry.parentId)?.children ?? roots).push(node);
			nodes.set(entry.id, node);
			const labelled = entry.type === "label" && nodes.get(entry.targetId);
			if (labelled) Object.assign(labelled, { label: entry.label, labelTimestamp: entry.label && entry.timestamp });
		}
		return roots;
	};

	buildSessionContext = () => this.#ask("context");
	buildSessionProjection = () => this.#ask("projection") as SessionProjection;
	buildContextEntries = () => this.buildSessionProjection().entries.map((entry) => entry.sourceEntry);

	appendMessage = (message: AgentMessage) => this.#append("message", { message });
	appendThinkingLevelChange = (thinkingLevel: string) => this.#append("thinking_level_change", { thinkingLevel });
	appendModelChange = (provider: string, modelId: string) => this.#append("model_change", { provider, modelId });
	appendCustomEntry = (customType: string, data?: unknown) => this.#append("custom", { customType, data });
	appendSessionInfo = (name: string) => this.#append("session_info", { name });
	appendLabelChange = (targetId: string, label: string | undefined) => this.#append("label", { targetId, label });

	appendCustomMessageEntry(customType: string, content: UserContent, display: boolean, details?: unknown): string {
		return this.#append("custom_message", { customType, content, display, details });
	}

	appendContextEdit(targetId: string, replacement: ContextEdit["replacement"]): string {
		return this.#append("context_edit", { targetId, replacement });
	}

	appendUsage(kind: string, provider: string, model: string, usage: Usage, note?: string): UsageEntry {
		return this.getEntry(this.#append("usage", { kind, provider, model, usage, note })) as UsageEntry;
	}

	appendCompaction(
		summary: string,
		firstKeptEntryId: string | null,
		tokensBefore: number,
		details?: unknown,
		fromHook?: boolean,
		usage?: Usage,
	): string {
		return this.#append("compaction", { summary, firstKeptEntryId, tokensBefore, details, fromHook, usage });
	}

	branch = (id: string) => this.#ask("setLeaf", id);
	resetLeaf = () => this.branch("");

	branchWithSummary(id: string | null, summary: string, details?: unknown, fromHook?: boolean, usage?: Usage): string {
		const fromId = this.getLeafId() ?? "root";
		this.branch(id ?? "");
		return this.#append("branch_summary", { fromId, summary, details, fromHook, usage });
	}

	/** Moves this handle to a new session that holds the branch up to an entry, and returns its file. */
	createBranchedSession(leafId: string): string | undefined {
		this.handle = this.#ask("fork", leafId);
		collected.register(this, this.handle);
		this.#entries = [];
		this.#byId = new Map();
		return this.getSessionFile();
	}

	/** Writes the session as a page, or its branch as a session file, and returns the file's path. */
	exportAs(format: "html" | "jsonl", path?: string): string {
		return this.#ask("export", { html: format === "html", path });
	}

	#ask<N extends NameIn<"<log>">>(method: N, ...params: Params<`<log>.${N}`>): Result<`<log>.${N}`> {
		return ask(`${this.handle as Handle<"log">}.${method}`, ...params);
	}

	#state(): State {
		return this.#ask("state");
	}

	#append(type: SessionEntry["type"], fields: object): string {
		return this.#ask("append", { type, ...fields });
	}

	#sync(): SessionEntry[] {
		for (const entry of this.#ask("entriesFrom", this.#entries.length)) {
			this.#entries.push(entry);
			this.#byId.set(entry.id, entry);
		}
		return this.#entries;
	}
}

async function list(where: { cwd?: string; dir?: string }): Promise<SessionInfo[]> {
	const sessions = await call("logs.list", where);
	return sessions.map((info) => ({ ...info, created: new Date(info.created), modified: new Date(info.modified) }));
}

lacks(SessionManager, "newSession setSessionFile _persist");
