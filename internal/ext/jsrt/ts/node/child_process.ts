import { defaultMaxBuffer, describeCommand, type Options, parseArguments } from "../child/command.ts";
import { ChildProcess } from "../child/process.ts";
import { codedError } from "../engine/errors.ts";
import { Buffer } from "./buffer.ts";

export { execFileSync, execSync, spawnSync } from "../child/sync.ts";
export { ChildProcess };

type Output = string | Buffer;
type Callback = (error: Error | null, stdout: Output, stderr: Output) => void;

export function spawn(file: string, ...rest: unknown[]): ChildProcess {
	const [args, options] = parseArguments(rest);
	return new ChildProcess(describeCommand(file, args, options), options);
}

/** Gathers one of a child's outputs, and returns the function that gives it. */
function gather(
	child: ChildProcess,
	name: "stdout" | "stderr",
	options: Options,
	fail: (error: Error) => void,
): () => Output {
	const { encoding = "utf8", maxBuffer = defaultMaxBuffer } = options;
	const chunks: Uint8Array[] = [];
	let room = maxBuffer;
	child[name]?.on("data", (chunk: Uint8Array) => {
		chunks.push(chunk.subarray(0, Math.max(room, 0)));
		room -= chunk.length;
		if (room < 0)
			fail(codedError(RangeError, "ERR_CHILD_PROCESS_STDIO_MAXBUFFER", `${name} maxBuffer length exceeded`));
	});
	return () => (encoding && encoding !== "buffer" ? Buffer.concat(chunks).toString(encoding) : Buffer.concat(chunks));
}

export function execFile(file: string, ...rest: unknown[]): ChildProcess {
	const [args, options, done] = parseArguments<Callback>(rest);
	const child = spawn(file, args, { ...options, stdio: "pipe" });
	const cmd = [file, ...args].join(" ");
	let failure: Error | undefined;
	const fail = (error: Error) => {
		failure ??= error;
		child.kill(options.killSignal);
	};
	const stdout = gather(child, "stdout", options, fail);
	const stderr = gather(child, "stderr", options, fail);
	// What a killed shell has started may hold the pipes for ever.
	child.on("exit", () => child.killed && child.stdio.map((stream) => stream?.destroy()));
	return child.on("error", fail).on("close", (code: number | null, signal: string | null) => {
		if (code !== 0)
			failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr()}`), {
				code,
				killed: child.killed,
				signal,
			});
		done?.(failure ? Object.assign(failure, { cmd }) : null, stdout(), stderr());
	});
}

export function exec(line: string, ...rest: unknown[]): ChildProcess {
	const [, options, done] = parseArguments<Callback>(rest);
	return execFile(line, { ...options, shell: options.shell || true }, done);
}

for (const start of [exec, execFile]) {
	Reflect.set(start, Symbol.for("nodejs.util.promisify.custom"), (file: string, ...rest: unknown[]) => {
		const { promise, resolve, reject } = Promise.withResolvers();
		const done: Callback = (error, stdout, stderr) =>
			error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
		return Object.assign(promise, { child: start(file, ...rest, done) });
	});
}
