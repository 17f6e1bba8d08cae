import type { AssistantMessage, AssistantMessageEvent } from "../types/messages.ts";

/** A queue of events for one reader, which ends with a result. */
export class EventStream<Event, Result = Event> implements AsyncIterable<Event> {
	protected done = false;
	#queue: Event[] = [];
	#arrival = Promise.withResolvers<void>();
	readonly #result = Promise.withResolvers<Result>();
	readonly #isLast: (event: Event) => boolean;
	readonly #resultOf: (event: Event) => Result;

	constructor(isLast: (event: Event) => boolean, resultOf: (event: Event) => Result) {
		this.#isLast = isLast;
		this.#resultOf = resultOf;
	}

	push(event: Event): void {
		if (this.done) return;
		this.#queue.push(event);
		if (this.#isLast(event)) this.end(this.#resultOf(event));
		this.#arrival.resolve();
	}

	end(result?: Result): void {
		this.done = true;
		if (result !== undefined) this.#result.resolve(result);
		this.#arrival.resolve();
	}

	result(): Promise<Result> {
		return this.#result.promise;
	}

	async *[Symbol.asyncIterator](): AsyncIterator<Event> {
		while (this.#queue.length > 0 || !this.done) {
			if (this.#queue.length === 0) {
				this.#arrival = Promise.withResolvers();
				await this.#arrival.promise;
			}
			yield* this.#queue.splice(0);
		}
	}
}

export class AssistantMessageEventStream extends EventStream<AssistantMessageEvent, AssistantMessage> {
	constructor() {
		super((event) => event.type === "done" || event.type === "error", replyOf);
	}
}

export function createAssistantMessageEventStream(): AssistantMessageEventStream {
	return new AssistantMessageEventStream();
}

export function replyOf(event: AssistantMessageEvent): AssistantMessage {
	if (event.type === "done") return event.message;
	return event.type === "error" ? event.error : event.partial;
}
