// For programs that move from one session to another, each with the services of its own folder.

import { contentText } from "../pi-ai/transcript.ts";
import { getAgentDir } from "../pi-coding-agent/config.ts";
import { SessionManager } from "../pi-coding-agent/session-manager.ts";
import type { ExtensionEvent } from "../types/events.ts";
import { type CreateAgentSessionOptions, createAgentSession, defaultModels } from "./create.ts";
import type { ModelRuntime } from "./models.ts";
import { DefaultResourceLoader, type ResourceLoaderOptions } from "./resources.ts";
import type { AgentSession } from "./session.ts";
import { SettingsManager } from "./settings.ts";

interface ServicesOptions {
	cwd: string;
	agentDir?: string;
	settingsManager?: SettingsManager;
	modelRuntime?: ModelRuntime;
	extensionFlagValues?: Map<string, boolean | string>;
	resourceLoaderOptions?: ResourceLoaderOptions;
}

export async function createAgentSessionServices({ cwd, agentDir = getAgentDir(), ...options }: ServicesOptions) {
	const settingsManager = options.settingsManager ?? SettingsManager.create(cwd, agentDir);
	const modelRuntime = options.modelRuntime ?? (await defaultModels(agentDir));
	const resourceLoader = new DefaultResourceLoader({
		...options.resourceLoaderOptions,
		cwd,
		agentDir,
		settingsManager,
	});
	await resourceLoader.reload();
	const { errors, runtime } = resourceLoader.getExtensions();
	runtime.flagValues = options.extensionFlagValues ?? runtime.flagValues;
	const diagnostics = errors.map(({ path, error }) => ({ type: "error", message: `${path}: ${error}` }));
	return { cwd, agentDir, settingsManager, modelRuntime, resourceLoader, diagnostics };
}

type Services = Awaited<ReturnType<typeof createAgentSessionServices>>;

export function createAgentSessionFromServices({
	services,
	...options
}: CreateAgentSessionOptions & { services: Services }) {
	return createAgentSession({ ...services, ...options });
}

interface Made {
	session: AgentSession;
	services: Services;
	diagnostics: Services["diagnostics"];
	modelFallbackMessage?: string;
}

type Target = { cwd: string; agentDir: string; sessionManager: SessionManager };
type Factory = (target: Target) => Promise<Made>;

export async function createAgentSessionRuntime(create: Factory, first: Target): Promise<AgentSessionRuntime> {
	return new AgentSessionRuntime(create, await create(first));
}

export class AgentSessionRuntime {
	readonly #create: Factory;
	readonly #reported = new Set<string>();
	#current: Made;
	#beforeDispose: (() => void) | undefined;
	#rebind: ((session: AgentSession) => Promise<void>) | undefined;

	constructor(create: Factory, first: Made) {
		this.#create = create;
		this.#current = first;
	}

	get session() {
		return this.#current.session;
	}

	get services() {
		return this.#current.services;
	}

	get cwd() {
		return this.services.cwd;
	}

	get diagnostics() {
		return this.#current.diagnostics;
	}

	get modelFallbackMessage() {
		return this.#current.modelFallbackMessage;
	}

	/** Each session finds the same faults again, and this returns each of them once. */
	takeUnreportedDiagnostics() {
		const key = ({ type, message }: Made["diagnostics"][number]) => `${type} ${message}`;
		const fresh = this.diagnostics.filter((one) => !this.#reported.has(key(one)));
		for (const one of fresh) this.#reported.add(key(one));
		return fresh;
	}

	setBeforeSessionInvalidate(callback?: () => void): void {
		this.#beforeDispose = callback;
	}

	setRebindSession(rebind?: (session: AgentSession) => Promise<void>): void {
		this.#rebind = rebind;
	}

	async newSession({
		parentSession,
		setup,
	}: {
		parentSession?: string;
		setup?(manager: SessionManager): Promise<void>;
	} = {}) {
		if (await this.#objects({ type: "session_before_switch", reason: "new" })) return { cancelled: true };
		return this.#moveToNew(parentSession, setup);
	}

	async #moveToNew(parentSession?: string, setup?: (manager: SessionManager) => Promise<void>) {
		const { sessionManager: old } = this.session;
		const next = old.isPersisted()
			? SessionManager.create(this.cwd, old.getSessionDir(), { parentSession })
			: SessionManager.inMemory(this.cwd, { parentSession });
		await setup?.(next);
		return this.#moveTo(next);
	}

	async switchSession(path: string) {
		if (await this.#objects({ type: "session_before_switch", reason: "resume", targetSessionFile: path }))
			return { cancelled: true };
		return this.#moveTo(SessionManager.open(path));
	}

	/** Moves to a copy of a session file, which lies beside the present session's. */
	async importFromJsonl(path: string, cwd?: string) {
		if (await this.#objects({ type: "session_before_switch", reason: "resume", targetSessionFile: path }))
			return { cancelled: true };
		const dir = this.session.sessionManager.getSessionDir() || undefined;
		return this.#moveTo(SessionManager.forkFrom(path, cwd ?? SessionManager.open(path).getCwd(), dir));
	}

	/** Moves to a new session with the branch up to an entry: by default a user's message, which is left out. */
	async fork(entryId: string, { position = "before" }: { position?: "before" | "at" } = {}) {
		const { sessionManager: old, sessionFile: parentSession } = this.session;
		const entry = old.getEntry(entryId);
		const asked =
			entry?.type === "message" && entry.message.role === "user" ? contentText(entry.message.content) : undefined;
		if (!entry || (position === "before" && asked === undefined))
			throw new Error(`Cannot fork from the entry ${entryId}`);
		if (await this.#objects({ type: "session_before_fork", entryId, position })) return { cancelled: true };
		const leaf = position === "at" ? entry.id : entry.parentId;
		if (!leaf) return { ...(await this.#moveToNew(parentSession)), selectedText: asked };
		const next = parentSession
			? SessionManager.open(parentSession)
			: SessionManager.inMemory(this.cwd, {}, [old.getHeader(), ...old.getEntries()]);
		next.createBranchedSession(leaf);
		return { ...(await this.#moveTo(next)), selectedText: position === "before" ? asked : undefined };
	}

	async dispose(): Promise<void> {
		if (this.#beforeDispose) await this.session.extensionRunner.emit({ type: "session_shutdown", reason: "quit" });
		this.#beforeDispose?.();
		await this.session.dispose();
		await this.services.modelRuntime.settleCredentialWrites();
	}

	/** Asks the extensions about a move, and says whether one of them cancels it. */
	async #objects(event: ExtensionEvent): Promise<boolean> {
		const answer: { cancel?: boolean } | undefined = await this.session.extensionRunner.emit(event);
		return answer?.cancel === true;
	}

	async #moveTo(sessionManager: SessionManager) {
		await this.dispose();
		this.#current = await this.#create({
			cwd: sessionManager.getCwd(),
			agentDir: this.services.agentDir,
			sessionManager,
		});
		await this.#rebind?.(this.session);
		return { cancelled: false };
	}
}
