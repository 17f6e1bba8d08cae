import type { EventBus } from "../types/api.ts";

export interface EventBusController extends EventBus {
	clear(): void;
}

type Listener = (data: unknown) => unknown;

/** Listeners run at once. One that fails is reported as an unhandled rejection, and stops no other. */
export function createEventBus(): EventBusController {
	const channels = new Map<string, Set<Listener>>();
	return {
		emit(channel, data) {
			for (const listener of [...(channels.get(channel) ?? [])]) void listener(data);
		},
		on(channel, listener) {
			const isolated: Listener = async (data) => listener(data);
			const listeners = channels.get(channel) ?? new Set();
			channels.set(channel, listeners.add(isolated));
			return () => void listeners.delete(isolated);
		},
		clear: () => channels.clear(),
	};
}
