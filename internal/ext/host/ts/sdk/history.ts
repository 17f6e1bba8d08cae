import type { AgentMessage } from "../types/messages.ts";

/**
 * The list that a program sees as `session.messages`. It follows the session's context, and a program may
 * assign it or change it in place, as side sessions do to inherit a conversation. The model then gets the
 * changed list, while the stored session stays as it is. A compaction or a move in the tree starts afresh.
 */
export class History {
	readonly #context: () => AgentMessage[];
	/** The context as it was last read, in the objects that were handed out. */
	#stored: AgentMessage[] = [];
	#list: AgentMessage[] = [];

	constructor(context: () => AgentMessage[]) {
		this.#context = context;
	}

	get messages(): AgentMessage[] {
		const context = this.#context();
		const known = this.#stored.length;
		const isSame = (i: number) =>
			context[i]?.role === this.#stored[i]?.role && context[i]?.timestamp === this.#stored[i]?.timestamp;
		if (known > 0 && !(isSame(0) && isSame(known - 1))) [this.#stored, this.#list] = [[], []];
		for (const message of context.slice(this.#stored.length)) {
			this.#stored.push(message);
			this.#list.push(message);
		}
		return this.#list;
	}

	set messages(messages: AgentMessage[]) {
		void this.messages; // What is stored by now is replaced as well.
		this.#list = [...messages];
	}

	get isChanged(): boolean {
		return this.#list.length !== this.#stored.length || this.#list.some((message, i) => message !== this.#stored[i]);
	}

	/** Drops a program's changes. */
	reset(): void {
		[this.#stored, this.#list] = [[], []];
	}
}
