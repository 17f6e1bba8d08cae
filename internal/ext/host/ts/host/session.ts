import { ask, type CallParams, call, type Handle, type NameIn, notify, type Params, type Result } from "./ipc.ts";

/** The agent's session in Go (../../session.go), for as long as one extension set may use it. */
export class RemoteSession {
	readonly name: Handle<"session">;
	#stale = false;

	constructor(name: Handle<"session">) {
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

	ask<N extends NameIn<"<session>">>(method: N, ...params: Params<`<session>.${N}`>): Result<`<session>.${N}`> {
		this.assertActive();
		return ask(`${this.name}.${method}`, ...params);
	}

	notify<N extends NameIn<"<session>">>(method: N, ...params: Params<`<session>.${N}`>): void {
		this.assertActive();
		notify(`${this.name}.${method}`, ...params);
	}

	async call<N extends NameIn<"<session>">>(
		method: N,
		...args: CallParams<`<session>.${N}`>
	): Promise<Result<`<session>.${N}`>> {
		this.assertActive();
		return call(`${this.name}.${method}`, ...args);
	}
}
