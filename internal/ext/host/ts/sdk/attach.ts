// Connects a program, which owns its process, to the Tau that serves it the SDK.

import { setBundler } from "tau:runtime";
import { bundler } from "../host/bundler.ts";
import { openChannel } from "../host/channel.ts";
import { shareEnvironment } from "../host/guard.ts";
import { type Channel, connect, serve } from "../host/ipc.ts";
import { LoadedExtensions, type SetAddress } from "../host/loaded.ts";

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

serve("host", { open: (address: SetAddress) => void new LoadedExtensions(address) });
connect(heldByCalls(openChannel(() => process.exit(1), { ref: false })));
setBundler(bundler);
shareEnvironment();
