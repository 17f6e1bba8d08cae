// The process of `tau run`, on either runtime. See ../../script.go.

import { importBundle, setBundler } from "tau:runtime";
import { openChannel } from "../host/channel.ts";
import { shareEnvironment } from "../host/guard.ts";
import { ask, type Channel, call, connect, serve } from "../host/ipc.ts";
import { Runner, type RunnerAddress } from "../host/runner.ts";

/** Keeps the program alive only while Go owes it an answer, so that it ends when its work does. */
function heldByCalls(channel: Channel): Channel {
	const hold = setInterval(() => undefined, 2 ** 30).unref();
	let open = 0;
	return {
		...channel,
		write(line) {
			if (line.startsWith("c ") && ++open === 1) hold.ref();
			channel.write(line);
		},
		listen: (onLine) =>
			channel.listen((line) => {
				if (/^[re] /.test(line) && --open === 0) hold.unref();
				onLine(line);
			}),
	};
}

serve("host", { open: (address: RunnerAddress) => void new Runner(address) });
connect(heldByCalls(openChannel(() => process.exit(1), { ref: false })));
setBundler((path) => call<string>("host.build", path));
shareEnvironment();
process.on("uncaughtExceptionMonitor", (error) => {
	if (error instanceof Error && error.stack) error.stack = ask<string>("host.mapStack", error.stack);
});

const { file, argv } = ask<{ file: string; argv: string[] }>("host.script");
process.argv.splice(1, process.argv.length, ...argv);
void importBundle(file);
