import { bind, bindAsync, embedded } from "tau:runtime";
import type { Channel } from "./ipc.ts";

/** Opens the pipes to Tau. `onEnd` runs when Tau closes them. Without `ref`, they do not keep the process alive. */
export function openChannel(onEnd: () => void, { ref } = { ref: true }): Channel {
	if (embedded) return embeddedChannel(onEnd, ref);
	return (require("./node-channel.ts") as typeof import("./node-channel.ts")).nodeChannel(onEnd, ref);
}

/** In the embedded runtime Go holds the pipes; see ../../child.go. */
function embeddedChannel(onEnd: () => void, ref: boolean): Channel {
	const next = bindAsync<() => Promise<string>>("ipc.next", { ref });
	return {
		write: bind<Channel["write"]>("ipc.write"),
		readAnswer: bind<Channel["readAnswer"]>("ipc.readAnswer"),
		direct: bind<NonNullable<Channel["direct"]>>("ipc.direct"),
		hasOtherWork: () => process.getActiveResourcesInfo().length > 1,
		listen(onLine) {
			// Each read starts the next first, so that neither a throw nor an interrupt ends the chain.
			const receive = (line: string) => {
				if (line === "") return onEnd();
				void next().then(receive);
				onLine(line);
			};
			void next().then(receive);
		},
	};
}
