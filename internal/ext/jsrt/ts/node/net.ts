import { codedError } from "../engine/errors.ts";
import { bind, callAsync, Referable } from "../engine/go.ts";
import { nextTick, Timer } from "../engine/loop.ts";
import type { Done } from "../stream/base.ts";
import type { DuplexOptions } from "../stream/duplex.ts";
import { Pipe } from "../stream/pipe.ts";
import { EventEmitter, type Listener } from "./events.ts";

interface Address {
	address: string;
	family: string;
	port: number;
}

export interface Endpoint {
	handle: number;
	local: Address | null;
	remote: Address | null;
}

interface Target extends DuplexOptions {
	path?: string;
	port?: number | string;
	host?: string;
	timeout?: number;
}

const listen = bind<(network: string, address: string) => Endpoint>("net.listen");
const close = bind<(handle: number) => void>("io.close");

// Go tries both families of addresses too, and the second after this many milliseconds.
export const getDefaultAutoSelectFamily = () => true;
export const getDefaultAutoSelectFamilyAttemptTimeout = () => 300;

export const isIP = bind<(text: string) => number>("net.isIP");
export const isIPv4 = (text: string) => isIP(text) === 4;
export const isIPv6 = (text: string) => isIP(text) === 6;

/** Takes a path, a port and a host, or an object of them, and then a callback. */
function parseTarget(args: unknown[]): [Target, Listener | undefined] {
	const callback = args.find((arg) => typeof arg === "function") as Listener | undefined;
	const [first, host] = args.filter((arg) => arg !== callback);
	if (typeof first === "object") return [first ?? {}, callback];
	const isPath = typeof first === "string" && Number.isNaN(Number(first));
	return [
		isPath ? { path: first } : { port: first as number, host: typeof host === "string" ? host : undefined },
		callback,
	];
}

function goAddress({ path, port = 0, host }: Target, anyHost: string): [network: string, address: string] {
	return path ? ["unix", path] : ["tcp", `${host?.includes(":") ? `[${host}]` : (host ?? anyHost)}:${port}`];
}

export function explain(error: NodeJS.ErrnoException, syscall: string, address: string): Error {
	return error.code ? Object.assign(error, { syscall, message: `${syscall} ${error.code} ${address}` }) : error;
}

export class Socket extends Pipe {
	connecting = false;
	#endpoint: Endpoint | undefined;
	#idle: Timer | undefined;

	constructor(options?: DuplexOptions) {
		super({ allowHalfOpen: false, ...options });
	}

	get remoteAddress(): string | undefined {
		return this.#endpoint?.remote?.address;
	}

	get remotePort(): number | undefined {
		return this.#endpoint?.remote?.port;
	}

	get localAddress(): string | undefined {
		return this.#endpoint?.local?.address;
	}

	get localPort(): number | undefined {
		return this.#endpoint?.local?.port;
	}

	address(): Partial<Address> {
		return this.#endpoint?.local ?? {};
	}

	connect(...args: unknown[]): this {
		const [target, connected] = parseTarget(args);
		const [network, address] = goAddress(target, "localhost");
		if (connected) this.once("connect", connected);
		if (target.timeout) this.setTimeout(target.timeout);
		this.connecting = true;
		const task = new Referable();
		this.once("close", () => task.unref());
		callAsync<Endpoint>(task, "net.dial", network, address).then(
			(endpoint) => nextTick(() => this.adopt(endpoint).destroyed || [this.emit("connect"), this.emit("ready")]),
			(error) => this.destroy(explain(error, "connect", address)),
		);
		return this;
	}

	/** Takes a connection's addresses but not its bytes, which node:http leaves to Go. */
	describe(endpoint: Endpoint): this {
		this.connecting = false;
		this.#endpoint = endpoint;
		return this;
	}

	/** Counts as traffic, and so puts off "timeout". */
	touch(): void {
		this.#idle?.refresh();
	}

	adopt(endpoint: Endpoint): this {
		this.describe(endpoint);
		this.attach(endpoint.handle);
		this.read(0); // so that the other side's end is seen even if nobody reads
		return this;
	}

	setTimeout(milliseconds: number, callback?: Listener): this {
		this.#idle?.close();
		this.#idle = milliseconds > 0 ? new Timer(() => this.emit("timeout"), milliseconds, false).unref() : undefined;
		return callback ? this.once("timeout", callback) : this;
	}

	// Go turns both on for every connection.
	setNoDelay(): this {
		return this;
	}

	setKeepAlive(): this {
		return this;
	}

	override push(chunk: unknown): boolean {
		this.touch();
		if (chunk === null && this.readableLength === 0) this.resume();
		return super.push(chunk);
	}

	override _write(chunk: Uint8Array, encoding: string, done: Done): void {
		this.touch();
		super._write(chunk, encoding, done);
	}

	override _destroy(error: Error | null, done: Done): void {
		this.#idle?.close();
		super._destroy(error, done);
	}
}

export class Server extends EventEmitter {
	#endpoint: Endpoint | undefined;
	#path: string | undefined;
	#connections = 0;
	readonly #options: DuplexOptions;
	readonly #task = new Referable();

	constructor(...args: unknown[]) {
		super();
		const [options, connected] = parseTarget(args);
		this.#options = options;
		if (connected) this.on("connection", connected);
	}

	get listening(): boolean {
		return this.#endpoint !== undefined;
	}

	address(): Address | string | null {
		return this.#endpoint?.local ?? this.#path ?? null;
	}

	listen(...args: unknown[]): this {
		const [target, listening] = parseTarget(args);
		const [network, address] = goAddress(target, "");
		if (listening) this.once("listening", listening);
		try {
			this.#endpoint = listen(network, address);
			this.#path = target.path;
			nextTick(() => this.emit("listening"));
			this._serve(this.#endpoint.handle, this.#task).catch((error) => this.emit("error", error));
		} catch (error) {
			nextTick(() => this.emit("error", explain(error as Error, "listen", address)));
		}
		return this;
	}

	close(done?: Done): this {
		if (!this.#endpoint) {
			if (done) nextTick(done, codedError(Error, "ERR_SERVER_NOT_RUNNING", "Server is not running."));
			return this;
		}
		if (done) this.once("close", done);
		close(this.#endpoint.handle);
		this.#endpoint = undefined;
		this.#announceClose();
		return this;
	}

	ref(): this {
		this.#task.ref();
		return this;
	}

	unref(): this {
		this.#task.unref();
		return this;
	}

	getConnections(done: (error: null, count: number) => void): this {
		nextTick(done, null, this.#connections);
		return this;
	}

	/** Takes connections until the listener is closed. */
	protected async _serve(listener: number, task: Referable): Promise<void> {
		for (;;) {
			const endpoint = await callAsync<Endpoint | null>(task, "net.accept", listener);
			if (!endpoint) return;
			this._admit(new Socket(this.#options).adopt(endpoint));
		}
	}

	/** Announces a connection, and keeps the server from announcing its own end before the connection's. */
	protected _admit(socket: EventEmitter): void {
		this.#connections++;
		socket.once("close", () => [this.#connections--, this.#announceClose()]);
		nextTick(() => this.emit("connection", socket));
	}

	#announceClose(): void {
		if (!this.listening && this.#connections === 0) nextTick(() => this.emit("close"));
	}
}

export const createServer = (...args: unknown[]) => new Server(...args);
export const createConnection = (...args: unknown[]) => new Socket(parseTarget(args)[0]).connect(...args);
export const connect = createConnection;
