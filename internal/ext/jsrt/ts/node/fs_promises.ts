import { constants, type Options, type PathLike } from "../fs/arguments.ts";
import * as operations from "../fs/operations.ts";
import { runAsync, type Steps } from "../fs/run.ts";
import type { Binary } from "../util/bytes.ts";
import fs from "./fs.ts";

class FileHandle {
	fd: number;

	constructor(fd: number) {
		this.fd = fd;
	}

	stat = (options?: Options) => runAsync(operations.fstat(this.fd, options));
	chmod = (mode: number) => runAsync(operations.fchmod(this.fd, mode));
	truncate = (size?: number) => runAsync(operations.ftruncate(this.fd, size));
	sync = () => runAsync(operations.fsync(this.fd));
	datasync = this.sync;
	readFile = (options?: Options) => runAsync(operations.readFile(this.fd, options));
	writeFile = (data: string | Binary, options?: Options) => runAsync(operations.writeFile(this.fd, data, options));
	appendFile = this.writeFile;
	createReadStream = (options?: object) => this.#lend(fs.createReadStream, options);
	createWriteStream = (options?: object) => this.#lend(fs.createWriteStream, options);
	readLines = (options?: object) => require("./readline.ts").createInterface({ input: this.createReadStream(options) });

	async read(target: Binary | { buffer?: Binary } = {}, ...range: unknown[]) {
		const direct = ArrayBuffer.isView(target);
		const buffer = direct ? target : ((target as { buffer?: Binary }).buffer ?? Buffer.alloc(16384));
		return { bytesRead: await runAsync(operations.read(this.fd, buffer, ...(direct ? range : [target]))), buffer };
	}

	async write(buffer: string | Binary, ...rest: unknown[]) {
		return { bytesWritten: await runAsync(operations.write(this.fd, buffer, ...rest)), buffer };
	}

	async close(): Promise<void> {
		const { fd } = this;
		this.fd = -1;
		if (fd >= 0) await runAsync(operations.close(fd));
	}

	[Symbol.asyncDispose](): Promise<void> {
		return this.close();
	}

	/** Makes a stream that closes the file through this handle, so that it is closed only once. */
	#lend(create: typeof fs.createReadStream | typeof fs.createWriteStream, options?: { autoClose?: boolean }) {
		const stream = create("", { ...options, fd: this.fd, autoClose: false });
		return options?.autoClose === false ? stream : stream.once("close", () => this.close());
	}
}

async function* watch(path: PathLike, options?: Options) {
	const { on }: typeof import("./events.ts") = require("./events.ts");
	const watcher = fs.watch(path, options);
	try {
		for await (const [eventType, filename] of on(watcher, "change", options)) yield { eventType, filename };
	} finally {
		watcher.close();
	}
}

const onDescriptors = /^(f|read$|write$|close$)/;
const onPaths = (Object.entries(operations) as [string, (...args: unknown[]) => Steps<unknown>][])
	.filter(([name]) => !onDescriptors.test(name))
	.map(([name, operation]) => [name, async (...args: unknown[]) => runAsync(operation(...args))]);

export default {
	...Object.fromEntries(onPaths),
	constants,
	watch,
	open: async (path: PathLike, flags?: string, mode?: number) =>
		new FileHandle(await runAsync(operations.open(path, flags, mode))),
};
