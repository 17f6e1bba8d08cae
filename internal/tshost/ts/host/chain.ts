import type { ExtensionContext } from "../types/context.ts";
import type { EventName, EventOf, ResultOf } from "../types/events.ts";
import type { Extension, Handler } from "./extension.ts";
import { Incoming } from "./ipc.ts";
import type { Runner } from "./runner.ts";

/** The handlers of one event, as they were registered when it came. */
export class Chain<Name extends EventName> {
	readonly runner: Runner;
	readonly event: EventOf<Name>;
	readonly ctx: ExtensionContext;
	readonly call: Incoming;
	readonly #steps: { extension: Extension; handler: Handler }[];

	constructor(runner: Runner, event: EventOf<Name>, call = new Incoming()) {
		this.runner = runner;
		this.event = event;
		this.call = call;
		this.ctx = runner.scope.context();
		this.#steps = runner.extensions.flatMap((extension) =>
			(extension.handlers.get(event.type) ?? []).map((handler) => ({ extension, handler })),
		);
	}

	/**
	 * Runs the handlers in turn and gives each one's result to `take`, until that returns true.
	 * A handler's fault is reported. At a gate it is also thrown, which keeps the gate shut.
	 */
	async run(take: (result: ResultOf<Name> | undefined, path: string) => unknown = () => false, { gate = false } = {}) {
		const { runner, event, ctx } = this;
		for (const { extension, handler } of this.#steps) {
			runner.enter(extension.path, event.type);
			try {
				const result = (await handler(event as never, ctx)) as ResultOf<Name> | null | undefined;
				if (take(result ?? undefined, extension.path) === true) return;
			} catch (error) {
				if (gate) throw error;
				runner.report(extension.path, event.type, error);
			}
		}
	}
}

/** Notices when handlers change a value, whether in place or by replacing it. */
export class Changes {
	any = false;
	readonly #read: () => unknown;
	#last: string;

	constructor(read: () => unknown) {
		this.#read = read;
		this.#last = JSON.stringify(read());
	}

	/** Reports whether the value differs from what it was at the last check. */
	check(): boolean {
		const before = this.#last;
		this.#last = JSON.stringify(this.#read());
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
