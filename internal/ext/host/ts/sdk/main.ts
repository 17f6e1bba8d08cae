// The process of `tau run`, on either runtime. See ../../script.go.

import "./attach.ts";
import { importBundle } from "tau:runtime";
import { ask } from "../host/ipc.ts";

process.on("uncaughtExceptionMonitor", (error) => {
	if (error instanceof Error && error.stack) error.stack = ask("host.mapStack", error.stack);
});

const { file, argv } = ask("host.script");
process.argv.splice(1, process.argv.length, ...argv);
void importBundle(file);
