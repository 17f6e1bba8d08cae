import { Immediate, Timer } from "../engine/loop.ts";
import { onAbort } from "./events.ts";

interface Options {
	signal?: AbortSignal;
	ref?: boolean;
}

function after<T>(start: (fire: () => void) => Timer | Immediate, value: T, options: Options = {}): Promise<T> {
	return new Promise((resolve, reject) => {
		const task = start(() => {
			stop();
			resolve(value);
		});
		const stop = onAbort(options.signal, (error) => {
			task.close();
			reject(error);
		});
		if (options.ref === false) task.unref();
	});
}

export function setTimeout<T>(delay?: number, value?: T, options?: Options): Promise<T | undefined> {
	return after((fire) => new Timer(fire, Number(delay), false), value, options);
}

export function setImmediate<T>(value?: T, options?: Options): Promise<T | undefined> {
	return after((fire) => new Immediate(fire), value, options);
}

export async function* setInterval<T>(delay?: number, value?: T, options?: Options): AsyncGenerator<T | undefined> {
	for (;;) yield await setTimeout(delay, value, options);
}

export const scheduler = {
	wait: (delay: number, options?: Options) => setTimeout(delay, undefined, options),
	yield: () => setImmediate(),
};
