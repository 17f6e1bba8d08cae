import { ask, call, notify } from "./ipc.ts";

/** The agent's session in Go (../../session.go), for as long as one runner may use it. */
export class RemoteSession {
	readonly name: string;
	#stale = false;

	constructor(name: string) {
		this.name = name;
	}

	invalidate(): void {
		this.#stale = true;
	}

	assertActive(): void {
		if (this.#stale) {
			throw new Error(
				"This pi or ctx is stale: its session was replaced or reloaded. Use the ctx that withSession receives.",
			);
		}
	}

	ask<T = void>(method: string, params?: unknown): T {
		this.assertActive();
		return ask<T>(`${this.name}.${method}`, params);
	}

	notify(method: string, params?: unknown): void {
		this.assertActive();
		notify(`${this.name}.${method}`, params);
	}

	async call<T = void>(method: string, params?: unknown, signal?: AbortSignal): Promise<T> {
		this.assertActive();
		return call<T>(`${this.name}.${method}`, params, signal);
	}
}
