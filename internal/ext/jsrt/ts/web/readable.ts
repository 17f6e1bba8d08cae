import type { WritableStream } from "./writable.ts";

export interface Controller<T> {
	enqueue(chunk: T): void;
	close(): void;
	error(reason: unknown): void;
	readonly desiredSize: number;
}

interface Source<T> {
	start?(controller: Controller<T>): unknown;
	pull?(controller: Controller<T>): unknown;
	cancel?(reason: unknown): unknown;
}

interface PipeOptions {
	preventClose?: boolean;
	signal?: AbortSignal;
}

type Read<T> = IteratorResult<T, undefined>;

/** Stands between a source, which sees it as its controller, and a reader. */
class Queue<T> implements Controller<T> {
	readonly closed = Promise.withResolvers<void>();
	readonly #chunks: T[] = [];
	readonly #reads: PromiseWithResolvers<Read<T>>[] = [];
	readonly #source: Source<T>;
	readonly #highWaterMark: number;
	#ended = false;
	#pulling = true; // until the source has started
	#pullAgain = true;

	constructor(source: Source<T>, highWaterMark: number) {
		this.#source = source;
		this.#highWaterMark = highWaterMark;
		this.closed.promise.catch(() => undefined); // reads report the same error
		this.#whenReady(Promise.resolve(source.start?.(this)));
	}

	get desiredSize(): number {
		return this.#highWaterMark - this.#chunks.length;
	}

	enqueue(value: T): void {
		if (this.#ended) throw new TypeError("Invalid state: Controller is already closed");
		const read = this.#reads.shift();
		if (read) read.resolve({ value, done: false });
		else this.#chunks.push(value);
		this.#pull();
	}

	close(): void {
		this.#ended = true;
		if (this.#chunks.length > 0) return;
		this.closed.resolve();
		for (const read of this.#reads.splice(0)) read.resolve({ value: undefined, done: true });
	}

	error(reason: unknown): void {
		this.#ended = true;
		this.#chunks.length = 0;
		this.closed.reject(reason);
		for (const read of this.#reads.splice(0)) read.reject(reason);
	}

	read(): Promise<Read<T>> {
		if (this.#ended && this.#chunks.length === 0)
			return this.closed.promise.then(() => ({ value: undefined, done: true }));
		const read = Promise.withResolvers<Read<T>>();
		if (this.#chunks.length > 0) read.resolve({ value: this.#chunks.shift() as T, done: false });
		else this.#reads.push(read);
		if (this.#ended) this.close();
		else this.#pull();
		return read.promise;
	}

	async cancel(reason: unknown): Promise<void> {
		const open = !this.#ended;
		this.#chunks.length = 0;
		this.close();
		if (open) await this.#source.cancel?.(reason);
	}

	#pull(): void {
		if (this.#ended || (this.desiredSize <= 0 && this.#reads.length === 0)) return;
		this.#pullAgain = this.#pulling;
		if (this.#pulling) return;
		this.#pulling = true;
		this.#whenReady(Promise.try(() => this.#source.pull?.(this)));
	}

	#whenReady(work: Promise<unknown>): void {
		work.then(
			() => {
				this.#pulling = false;
				if (this.#pullAgain) this.#pull();
			},
			(reason) => this.error(reason),
		);
	}
}

export class ReadableStream<T = unknown> {
	readonly #queue: Queue<T>;
	#locked = false;

	constructor(source: Source<T> = {}, strategy?: { highWaterMark?: number }) {
		this.#queue = new Queue(source, strategy?.highWaterMark ?? 1);
	}

	static from<T>(items: Iterable<T> | AsyncIterable<T>): ReadableStream<T> {
		const iterator = Symbol.asyncIterator in items ? items[Symbol.asyncIterator]() : items[Symbol.iterator]();
		let cancelled = false;
		const source: Source<T> = {
			async pull(controller) {
				const { done, value } = await iterator.next();
				if (done) controller.close();
				else if (!cancelled) controller.enqueue(value);
			},
			cancel() {
				cancelled = true;
				return iterator.return?.();
			},
		};
		return new ReadableStream(source, { highWaterMark: 0 });
	}

	get locked(): boolean {
		return this.#locked;
	}

	async cancel(reason?: unknown): Promise<void> {
		if (this.#locked) throw new TypeError("Invalid state: ReadableStream is locked");
		await this.#queue.cancel(reason);
	}

	getReader() {
		if (this.#locked) throw new TypeError("Invalid state: ReadableStream is locked");
		this.#locked = true;
		return {
			closed: this.#queue.closed.promise,
			read: () => this.#queue.read(),
			cancel: (reason?: unknown) => this.#queue.cancel(reason),
			releaseLock: () => {
				this.#locked = false;
			},
		};
	}

	async *values(options?: { preventCancel?: boolean }): AsyncGenerator<T> {
		const reader = this.getReader();
		try {
			for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
		} finally {
			reader.releaseLock();
			if (!options?.preventCancel) await reader.cancel();
		}
	}

	[Symbol.asyncIterator](): AsyncGenerator<T> {
		return this.values();
	}

	async pipeTo(target: WritableStream<T>, { preventClose, signal }: PipeOptions = {}): Promise<void> {
		const writer = target.getWriter();
		const stop = () => this.#queue.cancel(signal?.reason).catch(() => undefined); // the signal's reason is what is thrown
		signal?.addEventListener("abort", stop);
		try {
			signal?.throwIfAborted();
			for await (const chunk of this) await writer.write(chunk);
			signal?.throwIfAborted();
			if (!preventClose) await writer.close();
		} catch (error) {
			await writer.abort(error);
			throw error;
		} finally {
			signal?.removeEventListener("abort", stop);
			writer.releaseLock();
		}
	}

	pipeThrough<U>(
		pair: { writable: WritableStream<T>; readable: ReadableStream<U> },
		options?: PipeOptions,
	): ReadableStream<U> {
		this.pipeTo(pair.writable, options).catch(() => undefined); // it reaches the reader of the other side
		return pair.readable;
	}

	tee(): [ReadableStream<T>, ReadableStream<T>] {
		const reader = this.getReader();
		const open = new Set<Controller<T>>();
		const pull = () =>
			reader.read().then(
				(read) => [...open].map((branch) => (read.done ? branch.close() : branch.enqueue(read.value))),
				(reason) => [...open].map((branch) => branch.error(reason)),
			);
		const branch = () => {
			const stream: ReadableStream<T> = new ReadableStream<T>({
				start: (controller) => void open.add(controller),
				pull,
				cancel: (reason) => open.delete(stream.#queue) && open.size === 0 && reader.cancel(reason),
			});
			return stream;
		};
		return [branch(), branch()];
	}

	get [Symbol.toStringTag](): string {
		return "ReadableStream";
	}
}
