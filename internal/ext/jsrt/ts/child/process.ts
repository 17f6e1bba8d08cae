import { bind, callAsync, Referable } from "../engine/go.ts";
import { nextTick, Timer } from "../engine/loop.ts";
import { EventEmitter, onAbort } from "../node/events.ts";
import { signalNumber } from "../node/process.ts";
import { Pipe } from "../stream/pipe.ts";
import { type Command, type ExitStatus, type Options, pipe, spawnError } from "./command.ts";

const start = bind<(command: Command) => { handle: number; pid: number; pipes: number[] }>("child.spawn");

function streamFor(fd: number, handle: number | undefined): Pipe {
	if (fd <= 2 || handle === undefined) return Pipe.oneWay(handle, fd === 0 ? "write" : "read");
	const both = new Pipe({ allowHalfOpen: false });
	both.attach(handle);
	return both;
}

export class ChildProcess extends EventEmitter {
	pid: number | undefined;
	exitCode: number | null = null;
	signalCode: string | null = null;
	killed = false;
	readonly connected = false;
	readonly spawnfile: string;
	readonly spawnargs: string[];
	readonly stdio: (Pipe | null)[];
	readonly stdin: Pipe | null;
	readonly stdout: Pipe | null;
	readonly stderr: Pipe | null;
	readonly #task = new Referable();

	constructor(command: Command, options: Options) {
		super();
		this.spawnfile = command.file;
		this.spawnargs = command.args;
		const pipes = this.#start(command, options);
		this.stdio = command.stdio.map((kind, fd) => (kind === pipe ? streamFor(fd, pipes[fd]) : null));
		[this.stdin = null, this.stdout = null, this.stderr = null] = this.stdio;
	}

	kill(signal?: string | number): boolean {
		const number = signalNumber(signal);
		if (this.pid === undefined || this.exitCode !== null || this.signalCode !== null) return false;
		try {
			process.kill(this.pid, number);
		} catch {
			return false; // it has ended, and the news is on its way
		}
		this.killed = true;
		return true;
	}

	ref(): void {
		this.#task.ref();
	}

	unref(): void {
		this.#task.unref();
	}

	#start(command: Command, options: Options): number[] {
		try {
			const { handle, pid, pipes } = start(command);
			this.pid = pid;
			nextTick(() => this.emit("spawn"));
			void callAsync<ExitStatus>(this.#task, "child.wait", handle).then((status) => nextTick(() => this.#exit(status)));
			nextTick(() => this.#limit(options));
			return pipes;
		} catch (cause) {
			nextTick(() => {
				this.exitCode = (cause as NodeJS.ErrnoException).errno ?? -1;
				this.emit("error", spawnError("spawn", command, cause as Error));
			});
			nextTick(() => this.#closeWhenRead());
			return [];
		}
	}

	#limit({ timeout, signal, killSignal }: Options): void {
		const timer = timeout ? new Timer(() => this.kill(killSignal), timeout, false) : undefined;
		this.once("exit", () => timer?.close());
		this.once(
			"exit",
			onAbort(signal, (error) => this.kill(killSignal) && this.emit("error", error)),
		);
	}

	#exit({ code, signal }: ExitStatus): void {
		if (signal) this.signalCode = signal;
		else this.exitCode = code;
		nextTick(() => this.#closeWhenRead());
		this.emit("exit", this.exitCode, this.signalCode);
	}

	#closeWhenRead(): void {
		this.stdin?.destroy();
		const open = this.stdio.slice(1).filter((stream): stream is Pipe => stream !== null && !stream.closed);
		let waiting = open.length;
		const close = () => this.emit("close", this.exitCode, this.signalCode);
		if (waiting === 0) close();
		for (const stream of open) {
			stream.once("close", () => --waiting === 0 && close());
			if (stream.readableFlowing === null) stream.resume(); // nobody wants it
		}
	}
}
