import { onAbort } from "./events.ts";
import { Interface as CallbackInterface } from "./readline.ts";

export class Interface extends CallbackInterface {
	override question(query: string, options?: { signal?: AbortSignal }): Promise<string> {
		return new Promise((resolve, reject) => {
			onAbort(options?.signal, reject);
			super.question(query, resolve);
		});
	}
}

export const createInterface = (...args: ConstructorParameters<typeof Interface>) => new Interface(...args);
