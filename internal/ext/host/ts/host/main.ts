// The program of the host process, on either runtime.

import { importBundle, setBundler } from "tau:runtime";
import type { ExtensionFactory } from "../types/api.ts";
import type { SourceInfo } from "../types/session.ts";
import { bundler } from "./bundler.ts";
import { openChannel } from "./channel.ts";
import { captureOutput, guardProcess } from "./guard.ts";
import { connect, isStalled, serve } from "./ipc.ts";
import { LoadedExtensions, type SetAddress, setNamed } from "./loaded.ts";

/** A move to another session runs the factories again, and leaves their modules as they are. */
const modules = new Map<string, Promise<Record<string, unknown>>>();

async function factoryOf(file: string): Promise<ExtensionFactory> {
	const loading = modules.get(file) ?? importBundle(file);
	modules.set(file, loading);
	let factory = (await loading).default;
	// A module that was compiled to CommonJS has its default export one level down.
	if (typeof factory === "object") factory = (factory as { default?: unknown } | null)?.default;
	if (typeof factory !== "function") throw new Error("the file's default export must be a function");
	return factory as ExtensionFactory;
}

serve("host", {
	ping() {},
	isStalled,
	captureOutput,
	open: (address: SetAddress) => void new LoadedExtensions(address),
	async load({ registry, source, file }: { registry: string; source: SourceInfo; file: string }) {
		await setNamed(registry).load(source, await factoryOf(file));
	},
});

connect(openChannel(guardProcess()));
setBundler(bundler);
