import { needsNode } from "../engine/builtins.ts";
import { codedError } from "../engine/errors.ts";
import { bind, callAsync } from "../engine/go.ts";
import { nextTick } from "../engine/loop.ts";
import { Buffer } from "../node/buffer.ts";
import { onAbort } from "../node/events.ts";
import { type Endpoint, explain, Socket } from "../node/net.ts";
import { urlToHttpOptions } from "../node/url.ts";
import type { Done } from "../stream/base.ts";
import { Descriptor } from "../stream/descriptor.ts";
import { URL } from "../web/url.ts";
import { type Agent, type ConnectionOptions, optionsOf, tlsOptions } from "./agent.ts";
import { connectionReset, type HeaderPairs, IncomingMessage } from "./incoming.ts";
import { type HeaderList, OutgoingMessage } from "./outgoing.ts";

interface Options extends ConnectionOptions {
	protocol?: string;
	host?: string;
	hostname?: string;
	port?: number | string;
	socketPath?: string;
	path?: string;
	method?: string;
	headers?: HeaderList;
	auth?: string;
	agent?: Agent | false;
	signal?: AbortSignal;
}

interface Answer {
	head: { status: number; statusText: string; headers: HeaderPairs };
	version: string;
	upgraded: number;
}

const open = bind<() => number>("http.open");

/** Takes a URL, options or both, and then a callback. */
function parseArguments(args: unknown[]): [Options, listener: (() => void) | undefined] {
	const parts = args
		.filter((arg) => typeof arg !== "function")
		.map((arg) => (typeof arg === "string" || arg instanceof URL ? urlToHttpOptions(new URL(arg)) : arg));
	return [Object.assign({}, ...parts), args.find((arg) => typeof arg === "function") as () => void];
}

export class ClientRequest extends OutgoingMessage {
	readonly protocol: string;
	readonly host: string;
	readonly method: string;
	path: string;
	res: IncomingMessage | null = null;
	aborted = false;
	readonly #address: string;
	readonly #route: object;
	readonly #call: Descriptor;
	#upgraded = false;

	constructor(...args: unknown[]) {
		super(new Socket());
		const [options, listener] = parseArguments(args);
		this.protocol = options.protocol ?? "http:";
		this.host = options.hostname || options.host || "localhost";
		this.method = (options.method || "GET").toUpperCase();
		this.path = options.path || "/";
		if (this.method === "CONNECT") throw needsNode("A CONNECT request of node:http");
		if (/[^\x21-\xff]/.test(this.path))
			throw codedError(TypeError, "ERR_UNESCAPED_CHARACTERS", "Request path contains unescaped characters");
		const connection = { ...options, ...optionsOf(options.agent) };
		this.#route = { tls: tlsOptions(connection), socketPath: options.socketPath ?? "" };
		const usualPort = this.protocol === "https:" ? 443 : 80;
		const port = Number(options.port || usualPort);
		const host = this.host.includes(":") ? `[${this.host}]` : this.host;
		this.#address = `${host}:${port}`;
		this._takeHeaders(options.headers ?? {});
		if (!this.hasHeader("host")) this.setHeader("Host", port === usualPort ? host : this.#address);
		if (options.auth && !this.hasHeader("authorization"))
			this.setHeader("Authorization", `Basic ${Buffer.from(options.auth).toString("base64")}`);
		this.#call = new Descriptor(open());
		if (listener) this.once("response", listener);
		this.#watch(options.signal, options.timeout ?? connection.timeout);
	}

	abort(): void {
		if (!this.aborted) nextTick(() => this.emit("abort"));
		this.aborted = true;
		this.destroy();
	}

	// Go turns both on for every connection.
	setNoDelay(): void {}
	setSocketKeepAlive(): void {}

	override _destroy(error: Error | null, done: Done): void {
		this.#call.close();
		if (!this.#upgraded) this.socket.destroy();
		if (this.res && !this.res.complete) nextTick(() => this.res?.destroy(connectionReset("aborted")));
		done(error ?? (this.res ? null : connectionReset("socket hang up")));
	}

	protected override _sendHead(headers: HeaderPairs, length: number | undefined): Descriptor {
		const { method, path } = this;
		const request = { route: this.#route, origin: `${this.protocol}//${this.#address}`, method, path, headers };
		const { handle } = this.#call;
		const size = Number(this.getHeader("content-length") ?? length ?? -1);
		void callAsync<Endpoint | null>(this.#call, "http.connected", handle).then((ends) => ends && this.#connected(ends));
		callAsync<Answer>(this.#call, "http.send", handle, { ...request, length: size }).then(
			(answer) => nextTick(() => this.#answered(answer)),
			(error) => this.destroy(this.#explain(error)),
		);
		return this.#call;
	}

	#watch(signal: AbortSignal | undefined, timeout: number | undefined): void {
		const { socket } = this;
		socket.connecting = true;
		socket.on("timeout", () => this.emit("timeout"));
		socket.on("error", (error: Error) => this.destroy(error)).once("close", () => this.destroy());
		if (timeout) socket.setTimeout(timeout);
		nextTick(() => this.destroyed || this.emit("socket", socket));
		this.once(
			"close",
			onAbort(signal, (error) => this.destroy(error)),
		);
	}

	#connected(ends: Endpoint): void {
		if (!this.socket.connecting) return;
		this.socket.describe(ends).emit("connect");
		if (this.protocol === "https:") this.socket.emit("secureConnect");
	}

	#explain(error: NodeJS.ErrnoException): Error {
		if (error.code === "ENOTFOUND") return explain(error, "getaddrinfo", this.host);
		return error.errno && this.socket.connecting ? explain(error, "connect", this.#address) : error;
	}

	#answered({ head, version, upgraded }: Answer): void {
		if (this.destroyed) {
			if (upgraded) new Descriptor(upgraded).close();
			return;
		}
		const response = new IncomingMessage(this.socket).receive(version, head.headers, upgraded ? undefined : this.#call);
		this.res = Object.assign(response, { statusCode: head.status, statusMessage: head.statusText, req: this });
		this.socket.connecting = false;
		this.socket.touch();
		if (upgraded) {
			this.#upgraded = true;
			this.socket.attach(upgraded);
			if (!this.emit("upgrade", response, this.socket, Buffer.alloc(0))) this.socket.destroy();
			this.destroy();
			return;
		}
		response.once("close", () => this.destroy());
		if (!this.emit("response", response)) response.resume();
	}
}

/** Makes `request` and `get` for one protocol. */
export function clientOf(protocol: string, globalAgent: () => Agent) {
	function request(...args: unknown[]): ClientRequest {
		const [options, listener] = parseArguments(args);
		if ((options.protocol ?? protocol) !== protocol) {
			const message = `Protocol "${options.protocol}" not supported. Expected "${protocol}"`;
			throw codedError(TypeError, "ERR_INVALID_PROTOCOL", message);
		}
		return new ClientRequest({ ...options, protocol, agent: options.agent ?? globalAgent() }, listener);
	}
	return { request, get: (...args: unknown[]) => request(...args).end() };
}
