import {
	ask,
	type CallParams,
	call,
	describeError,
	expose,
	type Handle,
	type NameIn,
	type Params,
	type Result,
} from "../host/ipc.ts";
import { type LoadedExtensions, setNamed } from "../host/loaded.ts";
import type { ExtensionAPI, ExtensionFactory } from "../types/api.ts";
import { type AgentEvent, eventDecoder } from "./events.ts";
import { inlineSource, type ResourceLoader } from "./resources.ts";

/** Sessions on their way out. A new one waits for them, since it may be after the same file. */
const closing = new Set<Promise<void>>();

/** The connection between an AgentSession and its session in Go (../../sdk/session.go). */
export class Link {
	readonly listeners = new Set<(event: AgentEvent) => void>();
	/** These two run before and after the loader's extensions, at each load. */
	prepare: ExtensionFactory = () => undefined;
	extend: ExtensionFactory = () => undefined;
	onError: (error: object) => void = (error) => console.error(error);
	retryAttempt = 0;
	readonly #resources: ResourceLoader;
	readonly #decode = eventDecoder();
	readonly #owner = expose({
		load: (registry: string) => this.#load(registry),
		event: (event: AgentEvent) => this.#emit(this.#decode(event)),
	});
	#name = "" as Handle<"sdkSession">;
	#loaded: LoadedExtensions | undefined;
	#closed: Promise<void> | undefined;
	#lastInput: Promise<unknown> = Promise.resolve();

	constructor(resources: ResourceLoader) {
		this.#resources = resources;
	}

	/** The extensions, whose own way to the session serves for most of what a program asks. */
	get loaded(): LoadedExtensions {
		if (!this.#loaded) throw new Error("The session has not started");
		return this.#loaded;
	}

	get isClosed(): boolean {
		return this.#closed !== undefined;
	}

	async open(options: Params<"sdk.openSession">[0]): Promise<void> {
		await Promise.allSettled(closing);
		try {
			this.#name = (await call("sdk.openSession", { ...options, owner: this.#owner.name })) as Handle<"sdkSession">;
			await this.call("start");
		} catch (error) {
			await this.close();
			throw error;
		}
	}

	ask<N extends NameIn<"<sdkSession>">>(
		method: N,
		...params: Params<`<sdkSession>.${N}`>
	): Result<`<sdkSession>.${N}`> {
		return ask(`${this.#name}.${method}`, ...params);
	}

	async call<N extends NameIn<"<sdkSession>">>(
		method: N,
		...args: CallParams<`<sdkSession>.${N}`>
	): Promise<Result<`<sdkSession>.${N}`>> {
		if (this.#closed) throw new Error("The session has been disposed of");
		return call(`${this.#name}.${method}`, ...args);
	}

	/** Go takes up calls in any order, so an input waits until those before it are accepted. */
	inTurn<T>(input: () => T | Promise<T>): Promise<T> {
		const accepted = this.#lastInput.then(input);
		this.#lastInput = accepted.catch(() => undefined);
		return accepted;
	}

	close(): Promise<void> {
		this.listeners.clear();
		if (this.#closed) return this.#closed;
		const closed = (this.#name ? this.call("close") : Promise.resolve()).catch(this.onError).then(() => {
			this.#loaded?.close();
			this.#owner.close();
			closing.delete(closed);
		});
		closing.add(closed);
		this.#closed = closed;
		return closed;
	}

	async #load(registry: string): Promise<void> {
		const resources = this.#resources;
		this.#loaded = setNamed(registry);
		this.ask("useResources", {
			skills: resources.getSkills().skills,
			prompts: resources.getPrompts().prompts,
			agentsFiles: resources.getAgentsFiles().agentsFiles,
			systemPrompt: resources.getSystemPrompt(),
			appendSystemPrompt: resources.getAppendSystemPrompt(),
		});
		const { extensions, errors } = resources.getExtensions();
		const first = { sourceInfo: inlineSource("sdk-history"), factory: this.prepare };
		const last = { sourceInfo: inlineSource("sdk"), factory: (pi: ExtensionAPI) => this.#attach(pi) };
		for (const { sourceInfo, factory } of [first, ...extensions, last]) {
			await this.#loaded
				.load(sourceInfo, factory)
				.catch((error) => errors.push({ path: sourceInfo.path, error: describeError(error).message }));
		}
		// Any of them may be a gate, so the session runs no tool without it.
		for (const { path, error } of errors) this.#loaded.report(path, "load", error);
	}

	/** Programs steer or stop a run from their listeners, so a turn ends only once they have had their say. */
	#attach(pi: ExtensionAPI): void | Promise<void> {
		pi.on("turn_end", async ({ type, message, toolResults }) => {
			this.#emit({ type, message, toolResults });
			await this.#lastInput;
		});
		return this.extend(pi);
	}

	#emit(event: AgentEvent): void {
		if (event.type === "auto_retry_start") this.retryAttempt = Number(event.attempt);
		if (event.type === "auto_retry_end") this.retryAttempt = 0;
		if (event.type === "extension_error") this.onError(event);
		else for (const listener of [...this.listeners]) listener(event);
	}
}
