import { openSync, readSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import type { Channel } from "./ipc.ts";

const LINE_FEED = 10;

/** The pipes on real Node, as ../../pipes_unix.go and pipes_windows.go name them. */
export function nodeChannel(onEnd: () => void, ref: boolean): Channel {
	const [up = "", down = "", answers = ""] = process.argv.splice(2, 4);
	const [upFd, downFd, answersFd] = [open(up, "w"), open(down, "r"), open(answers, "r")];
	// Extensions pass these on to workers, which refuse the flag that Tau gave V8.
	process.execArgv = process.execArgv.filter((flag) => flag !== "--max-semi-space-size=1");
	// Extensions start the agent again as `process.execPath process.argv[1]`.
	process.argv[1] = process.env.TAU_LAUNCHER ?? "";
	Reflect.set(globalThis, Symbol.for("tau.connected"), true); // for launcher.ts
	const scratch = Buffer.allocUnsafe(1 << 16);

	return {
		write(line) {
			const bytes = Buffer.from(`${line}\n`);
			try {
				for (let sent = 0; sent < bytes.length; ) sent += writeSync(upFd, bytes, sent);
			} catch {
				onEnd();
			}
		},
		readAnswer() {
			const chunks: Buffer[] = [];
			while (chunks.at(-1)?.at(-1) !== LINE_FEED) {
				const size = readSync(answersFd, scratch);
				if (size === 0) onEnd();
				chunks.push(Buffer.from(scratch.subarray(0, size)));
			}
			return Buffer.concat(chunks).toString().slice(0, -1);
		},
		hasOtherWork() {
			const streams = [process.stdout, process.stderr].filter((stream) => stream instanceof Socket);
			// The immediate is the one that delivered the question.
			return process.getActiveResourcesInfo().filter((kind) => kind !== "Immediate").length > 1 + streams.length;
		},
		listen(onLine) {
			let unfinished = "";
			const socket = new Socket({ fd: downFd, readable: true, writable: false }).setEncoding("utf8");
			if (!ref) socket.unref();
			socket.on("close", onEnd).on("data", (text: string) => {
				const lines = text.split("\n");
				lines[0] = unfinished + lines[0];
				unfinished = lines.pop() ?? "";
				// A task each, so that promises settle between lines and a throw loses none.
				for (const line of lines) setImmediate(onLine, line);
			});
		},
	};
}

function open(pipe: string, flags: "r" | "w"): number {
	return /^\d+$/.test(pipe) ? Number(pipe) : openSync(pipe, flags);
}
