import { lend, type Result } from "../host/ipc.ts";
import { lacks } from "../host/lacking.ts";
import { watch } from "../host/patches.ts";
import { getSupportedThinkingLevels } from "../pi-ai/models.ts";
import { contentText } from "../pi-ai/transcript.ts";
import { SessionManager } from "../pi-coding-agent/session-manager.ts";
import type { SendMessageOptions, SendUserMessageOptions } from "../types/context.ts";
import type { CustomMessageDraft, ImageContent, UserContent } from "../types/messages.ts";
import type { Model, ScopedModel, ThinkingLevel } from "../types/models.ts";
import type { AgentEvent } from "./events.ts";
import type { Link } from "./link.ts";
import type { ModelRuntime } from "./models.ts";
import type { ResourceLoader } from "./resources.ts";
import { SessionAgent } from "./session-agent.ts";
import type { SettingsManager } from "./settings.ts";
import { sessionStats } from "./stats.ts";

interface Parts {
	settingsManager: SettingsManager;
	modelRuntime: ModelRuntime;
	resourceLoader: ResourceLoader;
	sessionManager: SessionManager | undefined;
}

interface PromptOptions {
	images?: ImageContent[];
	streamingBehavior?: "steer" | "followUp";
	expandPromptTemplates?: boolean;
	source?: string;
}

interface SubmitOptions extends PromptOptions {
	literal?: boolean;
	hold?: boolean;
}

/** A conversation that runs in Go. `createAgentSession` makes one. Its methods are on the prototype, where extensions wrap them. */
export class AgentSession {
	readonly agent: SessionAgent = new SessionAgent(this);
	readonly settingsManager: SettingsManager;
	readonly modelRuntime: ModelRuntime;
	readonly resourceLoader: ResourceLoader;
	readonly #link: Link;
	#manager: SessionManager | undefined;
	readonly #bash = new Set<AbortController>();
	/** What stays readable after `dispose`, by the name of its method in Go. */
	#last: Record<string, unknown> | undefined;

	constructor(link: Link, parts: Parts) {
		this.#link = link;
		this.#manager = parts.sessionManager;
		this.settingsManager = parts.settingsManager;
		this.modelRuntime = parts.modelRuntime;
		this.resourceLoader = parts.resourceLoader;
	}

	get #remote() {
		return this.#link.loaded.session;
	}

	get sessionManager(): SessionManager {
		this.#manager ??= new SessionManager(this.#remote.ask("log"));
		return this.#manager;
	}

	get extensionRunner() {
		return this.#link.loaded;
	}

	get state() {
		return this.agent.state;
	}

	get messages() {
		return this.agent.history.messages;
	}

	get model(): Model | undefined {
		return this.#read("model") ?? undefined;
	}

	get thinkingLevel(): ThinkingLevel {
		return this.#read("thinkingLevel");
	}

	get scopedModels(): ScopedModel[] {
		return this.#remote.ask("scopedModels");
	}

	get systemPrompt(): string {
		return this.#remote.ask("systemPrompt");
	}

	get promptTemplates() {
		return this.resourceLoader.getPrompts().prompts;
	}

	get isStreaming(): boolean {
		return !this.#last && this.#link.ask("running");
	}

	get isCompacting(): boolean {
		return this.#link.ask("compacting");
	}

	get isBashRunning(): boolean {
		return this.#bash.size > 0;
	}

	get isRetrying(): boolean {
		return this.retryAttempt > 0;
	}

	get retryAttempt(): number {
		return this.#link.retryAttempt;
	}

	get isIdle(): boolean {
		return this.#remote.ask("isIdle");
	}

	get pendingMessageCount(): number {
		return Object.values(this.#link.ask("queued")).flat().length;
	}

	get steeringMode() {
		return this.settingsManager.get<string>("steeringMode");
	}

	get followUpMode() {
		return this.settingsManager.get<string>("followUpMode");
	}

	get autoCompactionEnabled() {
		return this.settingsManager.get<boolean>("compaction.enabled");
	}

	get autoRetryEnabled() {
		return this.settingsManager.get<boolean>("retry.enabled");
	}

	get sessionFile() {
		return this.sessionManager.getSessionFile();
	}

	get sessionId() {
		return this.sessionManager.getSessionId();
	}

	get sessionName() {
		return this.sessionManager.getSessionName();
	}

	subscribe(listener: (event: AgentEvent) => void): () => void {
		this.#link.listeners.add(listener);
		return () => void this.#link.listeners.delete(listener);
	}

	/** Resolves when the run has settled, or at once if the text only joins a queue. */
	async prompt(text: string, { images, expandPromptTemplates, ...options }: PromptOptions = {}): Promise<void> {
		const literal = expandPromptTemplates === false;
		const disposition = await this.#submit(text, images, { ...options, literal });
		if (disposition === "started" && !this.#link.isClosed) await this.#link.call("wait");
	}

	steer(text: string, images?: ImageContent[]) {
		return this.#submit(text, images, { streamingBehavior: "steer", hold: true });
	}

	followUp(text: string, images?: ImageContent[]) {
		return this.#submit(text, images, { streamingBehavior: "followUp", hold: true });
	}

	getSteeringMessages() {
		return this.#link.ask("queued").steering;
	}

	getFollowUpMessages() {
		return this.#link.ask("queued").followUp;
	}

	clearQueue() {
		return this.#link.ask("clearQueue");
	}

	sendUserMessage(content: UserContent, options?: SendUserMessageOptions) {
		return this.#remote.call("sendUserMessage", { content, ...options, wait: !this.isStreaming });
	}

	sendCustomMessage(message: CustomMessageDraft, options?: SendMessageOptions) {
		return this.#remote.call("sendMessage", {
			message: { ...message, timestamp: Date.now() } as CustomMessageDraft,
			...options,
			wait: !this.isStreaming,
		});
	}

	waitForIdle() {
		return this.#remote.call("waitForIdle");
	}

	abortRetry() {
		return this.#link.ask("abortRetry");
	}

	abortCompaction() {
		if (this.isCompacting) this.#remote.ask("abort");
	}

	abortBash() {
		for (const command of this.#bash) command.abort();
	}

	abortBranchSummary() {
		if (!this.isStreaming && !this.isIdle) this.#remote.ask("abort");
	}

	/** Drops what a program has assigned to the list of messages. */
	refreshContext(): void {
		this.agent.history.reset();
	}

	async abort(): Promise<void> {
		const stop = () => this.#link.isClosed || this.#remote.ask("abort");
		stop();
		await this.#link.inTurn(stop); // for a prompt that was still on its way
		if (!this.#link.isClosed) await this.waitForIdle();
	}

	getAllTools() {
		return this.#remote.ask("tools");
	}

	getActiveToolNames() {
		return this.#remote.ask("activeTools");
	}

	getCallableToolNames() {
		return this.#remote.ask("callableTools").map(({ name }) => name);
	}

	hasExtensionHandlers(eventType: string): boolean {
		return this.#link.loaded.extensions.some(
			({ path, handlers }) => !path.startsWith("<inline:sdk") && handlers.has(eventType),
		);
	}

	createReplacedSessionContext() {
		return (require("../host/control.ts") as typeof import("../host/control.ts")).replacedContext(this.#link.loaded);
	}

	setActiveToolsByName(names: string[]) {
		return this.#remote.ask("setActiveTools", names);
	}

	getToolDefinition(name: string) {
		return this.#link.loaded.tool(name);
	}

	setThinkingLevel(level: ThinkingLevel) {
		return this.#remote.ask("setThinkingLevel", level);
	}

	getAvailableThinkingLevels() {
		return this.model ? getSupportedThinkingLevels(this.model) : ["off"];
	}

	cycleThinkingLevel(): ThinkingLevel | undefined {
		if (!this.model?.reasoning) return undefined;
		const levels = getSupportedThinkingLevels(this.model);
		this.setThinkingLevel(levels[(levels.indexOf(this.thinkingLevel) + 1) % levels.length]);
		return this.thinkingLevel;
	}

	supportsThinking() {
		return this.model?.reasoning ?? false;
	}

	setScopedModels(models: ScopedModel[]) {
		return this.#link.ask("setScope", models);
	}

	async setModel(model: Model): Promise<void> {
		if (!(await this.#remote.call("setModel", model))) throw noCredentials(model.provider);
	}

	async cycleModel(direction: "forward" | "backward" = "forward") {
		if (!(await this.#link.call("cycleModel", direction === "forward" ? 1 : -1))) return undefined;
		return { model: this.model, thinkingLevel: this.thinkingLevel, isScoped: this.scopedModels.length > 0 };
	}

	setSteeringMode(mode: string) {
		return this.settingsManager.set("steeringMode", mode);
	}

	setFollowUpMode(mode: string) {
		return this.settingsManager.set("followUpMode", mode);
	}

	setAutoCompactionEnabled(enabled: boolean) {
		return this.settingsManager.set("compaction.enabled", enabled);
	}

	setAutoRetryEnabled(enabled: boolean) {
		return this.settingsManager.set("retry.enabled", enabled);
	}

	compact(instructions = "") {
		return this.#remote.call("compact", instructions ?? "");
	}

	setSessionName(name: string) {
		return this.#remote.ask("setName", name);
	}

	getContextUsage() {
		return this.#read("contextUsage") ?? undefined;
	}

	getSessionStats() {
		return { ...sessionStats(this.sessionManager), contextUsage: this.getContextUsage() };
	}

	getLastAssistantText(): string | undefined {
		const reply = this.messages.findLast((message) => message.role === "assistant");
		return (reply && contentText(reply.content, "").trim()) || undefined;
	}

	getUserMessagesForForking(): { entryId: string; text: string }[] {
		return this.sessionManager.getEntries().flatMap((entry) => {
			const text = entry.type === "message" && entry.message.role === "user" && contentText(entry.message.content);
			return text ? [{ entryId: entry.id, text }] : [];
		});
	}

	async exportToHtml(path?: string): Promise<string> {
		return this.sessionManager.exportAs("html", path);
	}

	exportToJsonl(path?: string): string {
		return this.sessionManager.exportAs("jsonl", path);
	}

	/** Stores a command that the program has run itself. */
	recordBashResult(command: string, result: object, options?: { excludeFromContext?: boolean }): void {
		const message = { ...result, ...options, role: "bashExecution", command, timestamp: Date.now() };
		this.#remote.ask("append", { type: "message", message });
	}

	async navigateTree(targetId: string, options: { summarize?: boolean } = {}) {
		return {
			cancelled: await this.#remote.call("navigateTree", {
				...options,
				targetId,
				userWantsSummary: options.summarize,
			}),
		};
	}

	executeBash(
		command: string,
		output: (text: string) => void = () => undefined,
		options?: { excludeFromContext?: boolean },
	) {
		const running = new AbortController();
		this.#bash.add(running);
		const run = (observer: string) => this.#link.call("bash", { ...options, command, observer }, running.signal);
		return lend({ output }, run).finally(() => this.#bash.delete(running));
	}

	/** Extensions have started with the session. This only says where their errors go. */
	async bindExtensions({ onError }: { onError?: (error: object) => void } = {}): Promise<void> {
		if (onError) this.#link.onError = onError;
	}

	async reload(): Promise<void> {
		await this.resourceLoader.reload();
		await this.#remote.call("reload");
	}

	/** Aborts the session and shuts its extensions down. Nothing needs to wait for the promise. */
	dispose(): Promise<void> {
		void this.sessionManager; // it stays readable
		this.#last ??= { model: this.model, thinkingLevel: this.thinkingLevel, contextUsage: this.getContextUsage() };
		return this.#link.close();
	}

	#read<N extends "model" | "thinkingLevel" | "contextUsage">(name: N): Result<`<session>.${N}`> {
		return this.#last ? (this.#last[name] as Result<`<session>.${N}`>) : this.#remote.ask(name, ...([] as never));
	}

	#submit(text: string, images: ImageContent[] = [], options: SubmitOptions = {}): Promise<string> {
		const send = () => this.#link.call("submit", { ...options, content: [{ type: "text", text }, ...images] });
		const name = options.literal ? undefined : /^\/(\S+)/.exec(text)?.[1];
		// A command runs to its end in that call, and may send inputs itself.
		if (name && this.#link.loaded.extensions.some(({ commands }) => commands.has(name))) return send();
		return this.#link.inTurn(() => {
			const provider = options.hold ? undefined : this.model?.provider;
			if (provider && !this.modelRuntime.hasConfiguredAuth(provider)) throw noCredentials(provider);
			return send();
		});
	}
}

function noCredentials(provider: string): Error {
	return new Error(`There are no credentials for ${provider}: run tau and use /login, or set its key`);
}

lacks(
	AgentSession,
	"setCacheWarmingMode summarizeForBugReport .cacheWarmingStatus .hasPendingBashMessages .routedModel",
);
watch(AgentSession);
