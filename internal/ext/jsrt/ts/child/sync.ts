import { bind } from "../engine/go.ts";
import { wrap } from "../node/buffer.ts";
import { signalNumber } from "../node/process.ts";
import { toBytes } from "../util/bytes.ts";
import {
	type Command,
	defaultMaxBuffer,
	describeCommand,
	type ExitStatus,
	type Options,
	parseArguments,
	pipe,
	spawnError,
} from "./command.ts";

interface Ran extends ExitStatus {
	pid: number;
	stdout: number;
	stderr: number;
	failure: string;
}

type Output = string | Uint8Array | null;

interface Result {
	pid: number;
	status: number | null;
	signal: string | null;
	output: Output[] | null;
	stdout: Output;
	stderr: Output;
	error?: Error;
}

const run = bind<(command: Command, input: Uint8Array | undefined, limits: object) => Ran>("child.run");
const readAll = bind<(handle: number) => Uint8Array>("fs.readAll");
const close = bind<(handle: number) => void>("io.close");

function collect(handle: number, wanted: boolean, { encoding }: Options): Output {
	const bytes = wrap(readAll(handle));
	close(handle);
	if (!wanted) return null;
	return encoding && encoding !== "buffer" ? bytes.toString(encoding) : bytes;
}

export function spawnSync(file: string, ...rest: unknown[]): Result {
	const [args, options] = parseArguments(rest);
	const command = describeCommand(file, args, options);
	const maxBuffer = Math.min(options.maxBuffer ?? defaultMaxBuffer, 2 ** 30);
	const limits = { timeout: options.timeout, maxBuffer, signal: signalNumber(options.killSignal) };
	const input = options.input === undefined ? undefined : toBytes(options.input);
	let ran: Ran;
	try {
		ran = run(command, input, limits);
	} catch (cause) {
		const error = spawnError("spawnSync", command, cause as Error);
		return { error, pid: 0, status: null, signal: null, output: null, stdout: null, stderr: null };
	}
	const stdout = collect(ran.stdout, command.stdio[1] === pipe, options);
	const stderr = collect(ran.stderr, command.stdio[2] === pipe, options);
	const failure = ran.failure && { error: spawnError("spawnSync", command, new Error(ran.failure)) };
	return {
		...failure,
		pid: ran.pid,
		status: ran.signal ? null : ran.code,
		signal: ran.signal || null,
		output: [null, stdout, stderr],
		stdout,
		stderr,
	};
}

export function execFileSync(file: string, ...rest: unknown[]): Output {
	const [args, options] = parseArguments(rest);
	const { error, ...result } = spawnSync(file, args, options);
	if (!options.stdio && result.stderr?.length) process.stderr.write(result.stderr);
	if (!error && result.status === 0) return result.stdout;
	const complaint = result.stderr?.length ? `\n${result.stderr}` : "";
	throw Object.assign(error ?? new Error(`Command failed: ${[file, ...args].join(" ")}${complaint}`), result);
}

export function execSync(line: string, options?: Options): Output {
	return execFileSync(line, { ...options, shell: options?.shell || true });
}
