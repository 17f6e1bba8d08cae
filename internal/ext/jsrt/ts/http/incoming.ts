import type { Socket } from "../node/net.ts";
import type { Done } from "../stream/base.ts";
import type { Descriptor } from "../stream/descriptor.ts";
import { Readable } from "../stream/readable.ts";

export type HeaderPairs = [name: string, value: string][];

/** Of these headers, Node keeps only the first. */
const single =
	/^(age|authorization|content-(length|type)|etag|expires|from|host|if-(un)?modified-since|last-modified|location|max-forwards|proxy-authorization|referer|retry-after|server|user-agent)$/;

function combine(name: string, values: string[]): string | string[] | undefined {
	if (name === "set-cookie") return values;
	return single.test(name) ? values[0] : values.join(name === "cookie" ? "; " : ", ");
}

/** A request that a server got, or the response to a client's. */
export class IncomingMessage extends Readable {
	socket: Socket;
	headers: Record<string, string | string[] | undefined> = {};
	headersDistinct: Record<string, string[]> = Object.create(null);
	rawHeaders: string[] = [];
	trailers = {};
	httpVersion = "1.1";
	httpVersionMajor = 1;
	httpVersionMinor = 1;
	method: string | null = null;
	url = "";
	statusCode: number | null = null;
	statusMessage: string | null = null;
	complete = false;
	aborted = false;
	#body: Descriptor | undefined;

	constructor(socket: Socket) {
		super();
		this.socket = socket;
	}

	get connection(): Socket {
		return this.socket;
	}

	/** Takes the message's head, and the source of its body if it has one. */
	receive(version: string, headers: HeaderPairs, body: Descriptor | undefined): this {
		this.httpVersion = version;
		[this.httpVersionMajor = 1, this.httpVersionMinor = 1] = version.split(".").map(Number);
		this.rawHeaders = headers.flat();
		for (const [name, value] of headers) {
			const key = name.toLowerCase();
			this.headersDistinct[key] = [...(this.headersDistinct[key] ?? []), value];
		}
		const combined = Object.entries(this.headersDistinct).map(([name, values]) => [name, combine(name, values)]);
		this.headers = Object.fromEntries(combined);
		this.#body = body;
		if (!body) this.push(null);
		return this;
	}

	setTimeout(milliseconds: number, callback?: () => void): this {
		this.socket.setTimeout(milliseconds).once("timeout", () => this.emit("timeout"));
		return callback ? this.once("timeout", callback) : this;
	}

	override push(chunk: unknown): boolean {
		this.socket.touch();
		this.complete = chunk === null;
		return super.push(chunk);
	}

	override _read(): void {
		this.#body?.readInto(this);
	}

	/** As on Node, a message that breaks off is an error only to those who listen for one. */
	override _destroy(error: Error | null, done: Done): void {
		if (!this.complete) {
			this.aborted = true;
			this.emit("aborted");
			this.socket.destroy();
		}
		if ((error as NodeJS.ErrnoException | null)?.code === "ECONNRESET") this.errored = connectionReset("aborted");
		done(this.listenerCount("error") === 0 ? null : this.errored);
	}
}

export function connectionReset(message: string): Error {
	return Object.assign(new Error(message), { code: "ECONNRESET" });
}
