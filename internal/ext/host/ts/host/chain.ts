import type { ExtensionContext } from "../types/context.ts";
import type { EventName, EventOf, ResultOf } from "../types/events.ts";
import type { Extension, Handler } from "./extension.ts";
import type { ExtensionSet } from "./extension-set.ts";
import { encode, Incoming } from "./ipc.ts";

/** Every extension is owed these, since it sets itself up or cleans up there. */
const owedToAll: EventName[] = ["session_start", "agent_settled", "session_shutdown"];

/** Shorter than the time that Go gives an aborted call, so that the later handlers fit into it. */
const ABORT_GRACE_MS = 500;

/** The handlers of one event, as they were registered when it came. */
export class Chain<Name extends EventName> {
	readonly loaded: ExtensionSet;
	readonly event: EventOf<Name>;
	readonly ctx: ExtensionContext;
	readonly call: Incoming;
	readonly #steps: { extension: Extension; handler: Handler }[];

	constructor(loaded: ExtensionSet, event: EventOf<Name>, call = new Incoming()) {
		this.loaded = loaded;
		this.event = event;
		this.call = call;
		this.ctx = loaded.scope.context();
		this.#steps = loaded.extensions.flatMap((extension) =>
			(extension.handlers.get(event.type) ?? []).map((handler) => ({ extension, handler })),
		);
	}

	/**
	 * Runs the handlers in turn and gives each one's result to `take`, until that returns true.
	 * A handler's fault is reported. At a gate it is also thrown, which keeps the gate shut.
	 */
	async run(take: (result: ResultOf<Name> | undefined, path: string) => unknown = () => false, { gate = false } = {}) {
		const { loaded, event, ctx } = this;
		for (const { extension, handler } of this.#steps) {
			loaded.enter(extension.path, event.type);
			try {
				let pending = handler(event as never, ctx);
				if (pending instanceof Promise && owedToAll.includes(event.type)) pending = this.#unlessAborted(pending);
				const result = (await pending) as ResultOf<Name> | null | undefined;
				if (take(result ?? undefined, extension.path) === true) return;
			} catch (error) {
				if (gate) throw error;
				loaded.report(extension.path, event.type, error);
			}
		}
	}

	/** Like `run` for each of many events whose results count for nothing. It waits only for handlers that return a promise. */
	async showEach(events: Iterable<EventOf<Name>>): Promise<void> {
		const { loaded, ctx } = this;
		let entered: Extension | undefined;
		for (const event of events) {
			for (const { extension, handler } of this.#steps) {
				if (extension !== entered) loaded.enter(extension.path, event.type);
				entered = extension;
				try {
					const pending = handler(event as never, ctx);
					if (pending) await pending;
				} catch (error) {
					loaded.report(extension.path, event.type, error);
				}
			}
		}
	}

	/** Leaves behind a handler that an abort finds stuck. */
	#unlessAborted(pending: Promise<unknown>): Promise<unknown> {
		return new Promise((resolve, reject) => {
			pending.then(resolve, reject);
			const stuck = () => reject(new Error("it did not return, so Tau went on without it"));
			this.call.onCancel(() => setTimeout(stuck, ABORT_GRACE_MS));
		});
	}
}

/** Notices when handlers change a value, whether in place or by replacing it. */
export class Changes {
	any = false;
	readonly #read: () => unknown;
	#last: string;

	constructor(read: () => unknown) {
		this.#read = read;
		this.#last = encode(read());
	}

	/** Reports whether the value differs from what it was at the last check. */
	check(): boolean {
		const before = this.#last;
		this.#last = encode(this.#read());
		this.any ||= this.#last !== before;
		return this.#last !== before;
	}
}

/** In a dry run, such as `tau context`, what each extension made of the request; Go's `hook.Trace`. */
export class Trace {
	readonly steps: object[] = [];
	readonly #wanted: boolean;

	constructor(event: object) {
		this.#wanted = "tracing" in event;
	}

	add(by: string, describe: () => object): void {
		if (this.#wanted) this.steps.push({ by, ...JSON.parse(JSON.stringify(describe())) });
	}
}
