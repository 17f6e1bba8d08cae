import { codedError } from "../engine/errors.ts";
import { bind, callAsync, type Referable } from "../engine/go.ts";
import { nextTick } from "../engine/loop.ts";
import { Buffer } from "../node/buffer.ts";
import type { Listener } from "../node/events.ts";
import { type Endpoint, Server as NetServer, Socket } from "../node/net.ts";
import type { Done } from "../stream/base.ts";
import { Descriptor } from "../stream/descriptor.ts";
import { type ConnectionOptions, tlsOptions } from "./agent.ts";
import { connectionReset, type HeaderPairs, IncomingMessage } from "./incoming.ts";
import { type HeaderList, OutgoingMessage } from "./outgoing.ts";

interface Arrival {
	endpoint: Endpoint;
	method: string;
	url: string;
	version: string;
	headers: HeaderPairs;
	hasBody: boolean;
}

const serve = bind<(listener: number, tls: object | undefined) => number>("http.serve");
const closeIdle = bind<(server: number) => void>("http.closeIdle");
const writeHead = bind<(call: number, status: number, headers: HeaderPairs) => void>("http.head");
const hijack = bind<(call: number) => number>("http.hijack");

export class ServerResponse extends OutgoingMessage {
	statusCode = 200;
	statusMessage: string | undefined;
	readonly req: IncomingMessage;
	readonly #call: Descriptor;

	constructor(request: IncomingMessage, call: Descriptor) {
		super(request.socket);
		this.req = request;
		this.#call = call;
		this.socket.on("timeout", () => this.emit("timeout") || this.destroy()).once("close", () => this.destroy());
	}

	writeHead(status: number, message?: string | HeaderList, headers?: HeaderList): this {
		this._checkHeadIsOpen("write");
		if (!(status >= 100 && status <= 999))
			throw codedError(RangeError, "ERR_HTTP_INVALID_STATUS_CODE", `Invalid status code: ${status}`);
		this.statusCode = Math.trunc(status);
		if (typeof message === "string") this.statusMessage = message;
		this._takeHeaders((typeof message === "object" ? message : headers) ?? {});
		this.headersSent = true;
		return this;
	}

	/** Go drops what is left of a request once it is answered, so the end waits for whoever still reads it. */
	override _final(done: Done): void {
		const finish = () => super._final(() => [done(), nextTick(() => this.destroy())]);
		if (this.req.complete || this.req.destroyed || this.req.readableFlowing === null) finish();
		else this.req.once("close", finish);
	}

	override _destroy(_error: Error | null, done: Done): void {
		this.#call.close();
		this.socket.destroy();
		if (this.writableFinished && this.req.complete) this.req.resume();
		else this.req.destroy(this.writableFinished || this.req.complete ? null : connectionReset("aborted"));
		done();
	}

	protected override _implicitHeader(): void {
		this.writeHead(this.statusCode);
	}

	protected override _sendHead(headers: HeaderPairs, length: number | undefined): Descriptor {
		if (length !== undefined && !this.hasHeader("content-length") && this.req.method !== "HEAD")
			headers.push(["Content-Length", String(length)]);
		writeHead(this.#call.handle, this.statusCode, headers);
		return this.#call;
	}
}

/** Go reads the connections, so each request has a socket of its own, which holds the addresses and can end it. */
export class Server extends NetServer {
	timeout = 0;
	#handle: number | undefined;
	readonly #sockets = new Set<Socket>();

	constructor(...args: unknown[]) {
		super();
		const listener = args.find((arg) => typeof arg === "function");
		if (listener) this.on("request", listener as Listener);
	}

	setTimeout(milliseconds = 0, callback?: Listener): this {
		this.timeout = milliseconds;
		return callback ? this.on("timeout", callback) : this;
	}

	closeIdleConnections(): void {
		if (this.#handle !== undefined) closeIdle(this.#handle);
	}

	closeAllConnections(): void {
		for (const socket of this.#sockets) socket.destroy();
		this.closeIdleConnections();
	}

	protected _tls(): object | undefined {
		return undefined;
	}

	protected override async _serve(listener: number, task: Referable): Promise<void> {
		const handle = serve(listener, this._tls());
		this.#handle = handle;
		for (;;) {
			const arrival = await callAsync<Arrival | null>(task, "http.next", handle);
			if (!arrival) return;
			nextTick(() => this.#receive(arrival));
		}
	}

	#receive({ endpoint, method, url, version, headers, hasBody }: Arrival): void {
		const call = new Descriptor(endpoint.handle);
		const socket = Object.assign(new Socket().describe(endpoint), this._tls() && { encrypted: true });
		const request = Object.assign(new IncomingMessage(socket), { method, url });
		request.receive(version, headers, hasBody ? call : undefined);
		const takeover = method === "CONNECT" ? "connect" : request.headers.upgrade && "upgrade";
		this._admit(socket);
		if (takeover && this.listenerCount(takeover) > 0) nextTick(() => this.#handOver(takeover, request, call));
		else nextTick(() => this.#dispatch(request, call));
	}

	#handOver(event: string, request: IncomingMessage, call: Descriptor): void {
		try {
			request.socket.attach(hijack(call.handle));
		} catch {
			request.socket.destroy(); // the client has left
			return;
		}
		this.emit(event, request, request.socket, Buffer.alloc(0));
	}

	#dispatch(request: IncomingMessage, call: Descriptor): void {
		const { socket } = request;
		const response = new ServerResponse(request, call);
		this.#sockets.add(socket);
		socket.on("error", () => undefined).once("close", () => this.#sockets.delete(socket));
		if (this.timeout) response.setTimeout(this.timeout, () => this.emit("timeout", socket) || socket.destroy());
		void callAsync(call, "http.done", call.handle).then(() => response.destroy());
		this.emit("request", request, response);
	}
}

export class SecureServer extends Server {
	readonly #tls: object;

	constructor(options: ConnectionOptions, listener?: Listener) {
		super(listener);
		this.#tls = tlsOptions(options);
	}

	protected override _tls(): object {
		return this.#tls;
	}
}
