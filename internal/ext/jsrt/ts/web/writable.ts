import { TextDecoder, TextEncoder } from "./encoding.ts";
import { type Controller, ReadableStream } from "./readable.ts";

interface SinkController {
	error(reason: unknown): void;
}

interface Sink<T> {
	start?(controller: SinkController): unknown;
	write?(chunk: T, controller: SinkController): unknown;
	close?(): unknown;
	abort?(reason: unknown): unknown;
}

export class WritableStream<T = unknown> {
	readonly #sink: Sink<T>;
	readonly #closed = Promise.withResolvers<void>();
	readonly #controller = { error: (reason: unknown) => void this.#then(() => Promise.reject(reason)) };
	/** Settles when the sink has done all that it was given. Once rejected, it stays so. */
	#work: Promise<unknown> = Promise.resolve();
	#ended = false;
	#locked = false;

	constructor(sink: Sink<T> = {}) {
		this.#sink = sink;
		this.#closed.promise.catch(() => undefined); // writes report the same error
		const started = sink.start?.(this.#controller);
		void this.#then(() => started);
	}

	get locked(): boolean {
		return this.#locked;
	}

	async close(): Promise<void> {
		await this.#last(() => this.#sink.close?.());
		this.#closed.resolve();
	}

	async abort(reason?: unknown): Promise<void> {
		if (this.#ended) return;
		await this.#last(() => this.#sink.abort?.(reason)).catch(() => undefined); // it had failed before
		this.#closed.reject(reason);
	}

	getWriter() {
		if (this.#locked) throw new TypeError("Invalid state: WritableStream is locked");
		this.#locked = true;
		const ready = () => this.#work.then(() => undefined);
		return {
			closed: this.#closed.promise,
			get ready() {
				return ready();
			},
			write: (chunk: T) => this.#then(() => this.#sink.write?.(chunk, this.#controller)),
			close: () => this.close(),
			abort: (reason?: unknown) => this.abort(reason),
			releaseLock: () => {
				this.#locked = false;
			},
		};
	}

	#then(step: () => unknown): Promise<unknown> {
		if (this.#ended) return Promise.reject(new TypeError("Invalid state: WritableStream is closed"));
		this.#work = this.#work.then(step);
		this.#work.catch(this.#closed.reject);
		return this.#work;
	}

	#last(step: () => unknown): Promise<unknown> {
		const done = this.#then(step);
		this.#ended = true;
		return done;
	}
}

type TransformController<O> = Controller<O> & { terminate(): void };

interface Transformer<I, O> {
	start?(controller: TransformController<O>): unknown;
	transform?(chunk: I, controller: TransformController<O>): unknown;
	flush?(controller: TransformController<O>): unknown;
}

export class TransformStream<I = unknown, O = I> {
	readonly readable: ReadableStream<O>;
	readonly writable: WritableStream<I>;

	constructor(transformer: Transformer<I, O> = {}) {
		let output: TransformController<O>;
		let wanted = Promise.withResolvers<void>();
		const failing = (work: () => unknown) =>
			Promise.try(work).catch((reason) => {
				output.error(reason);
				throw reason;
			});
		this.readable = new ReadableStream<O>({
			start(controller) {
				output = Object.assign(controller, { terminate: () => controller.close() });
			},
			pull: () => wanted.resolve(),
			cancel: () => wanted.resolve(), // the next chunk then fails, which ends the writer
		});
		this.writable = new WritableStream<I>({
			start: () => transformer.start?.(output),
			async write(chunk) {
				while (output.desiredSize <= 0) {
					wanted = Promise.withResolvers();
					await wanted.promise;
				}
				await failing(() =>
					transformer.transform ? transformer.transform(chunk, output) : output.enqueue(chunk as unknown as O),
				);
			},
			close: () => failing(() => transformer.flush?.(output)).then(() => output.close()),
			abort: (reason) => output.error(reason),
		});
	}
}

export class TextDecoderStream extends TransformStream<Uint8Array, string> {
	constructor(...options: ConstructorParameters<typeof TextDecoder>) {
		const decoder = new TextDecoder(...options);
		const emit = (text: string, output: Controller<string>) => text !== "" && output.enqueue(text);
		super({
			transform: (bytes, output) => emit(decoder.decode(bytes, { stream: true }), output),
			flush: (output) => emit(decoder.decode(), output),
		});
	}
}

export class TextEncoderStream extends TransformStream<string, Uint8Array> {
	constructor() {
		super({ transform: (text, output) => output.enqueue(new TextEncoder().encode(text)) });
	}
}
