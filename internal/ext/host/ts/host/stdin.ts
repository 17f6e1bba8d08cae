// `process.stdin` in the terminal. In Pi it is the very stream that the editor reads, so a listener and the
// editor both get each key. Two processes that read one terminal would split the keys between them. So Tau
// alone reads it and sends copies here, except while an extension has borrowed the terminal with `tui.stop()`.

import type { Readable } from "node:stream";
import { embedded } from "tau:runtime";
import { notify, serve } from "./ipc.ts";

let stream: Readable | undefined;
let borrowed = false;

/** Returns the stand-in for the terminal's own stream, which `real` opens. */
export function sharedInput(real: () => NodeJS.ReadStream): Readable {
	if (stream) return stream;
	const { Readable } = require("node:stream") as typeof import("node:stream");
	let wanted = false;
	const read = () => {
		if (!wanted) notify("screen.copyKeys");
		wanted = true;
	};
	const input = new Readable({ encoding: "utf8", read });
	const push = (data: string | Buffer) => void input.push(data);
	serve("stdin", {
		key(data: string) {
			if (input.readableFlowing || input.listenerCount("readable") > 0) push(data);
		},
	});

	let stopReading: (() => void) | undefined;
	input.on("resume", () => {
		if (borrowed && input.readableFlowing) stopReading ??= readTerminal(real, push);
	});
	input.on("pause", () => {
		stopReading?.();
		stopReading = undefined;
	});

	stream = Object.assign(input, {
		fd: 0,
		isTTY: true,
		isRaw: true,
		ref: () => input,
		unref: () => input,
		setRawMode(raw: boolean) {
			if (borrowed) real().setRawMode(raw); // At other times the editor needs the mode as it is.
			return Object.assign(input, { isRaw: raw });
		},
	});
	return input;
}

/** Reads the terminal itself, until the function that it returns is called. */
function readTerminal(real: () => NodeJS.ReadStream, push: (data: Buffer) => void): () => void {
	if (!embedded) {
		real().on("data", push).resume();
		return () => real().off("data", push).pause();
	}
	// The embedded runtime cannot break off a read of its standard input, which would then take the
	// editor's next key. It can for a file that it has opened itself, by closing that.
	const { closeSync, openSync } = require("node:fs") as typeof import("node:fs");
	const { ReadStream } = require("node:tty") as typeof import("node:tty");
	const fd = openSync(process.platform === "win32" ? "CONIN$" : "/dev/tty", "r");
	const terminal = new ReadStream(fd).on("data", push);
	return () => {
		terminal.destroy();
		closeSync(fd);
	};
}

/** As in Pi, the stream pauses when the screen stops, so that a listener takes no keys from a child program. */
export function setBorrowed(now: boolean): void {
	if (now === borrowed) return;
	borrowed = now;
	if (stream?.readableFlowing) stream.pause();
	if (!now && stream?.listenerCount("data")) stream.resume();
}
