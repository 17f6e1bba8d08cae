// A caller's own `fetch` as the transport of Go's providers. See ../../piapi/fetch.go.

import type { Incoming, Methods } from "../host/ipc.ts";

interface Outgoing {
	url: string;
	method: string;
	headers: Record<string, string>;
	/** In base64. */
	body: string;
}

export function fetchMethods(send: typeof fetch): Methods {
	let controller = new AbortController();
	let body: ReadableStreamDefaultReader<Uint8Array> | undefined;
	return {
		async fetch({ url, method, headers, body: sent }: Outgoing, call: Incoming) {
			controller = new AbortController();
			call.onCancel(() => controller.abort());
			const bytes = Buffer.from(sent, "base64");
			const text = bytes.toString();
			const response = await send(url, {
				method,
				headers,
				// A wrapper that rewrites the request expects the JSON as a string.
				body: bytes.length === 0 ? undefined : Buffer.from(text).equals(bytes) ? text : bytes,
				redirect: "manual", // Go decides whether the key may follow.
				signal: controller.signal,
			});
			body = response.body?.getReader();
			return { status: response.status, headers: Object.fromEntries(response.headers) };
		},
		async read() {
			const chunk = (await body?.read())?.value;
			return chunk ? Buffer.from(chunk).toString("base64") : null;
		},
		hangUp() {
			body?.cancel().catch(() => undefined); // One that has failed has said so to `read`.
			controller.abort();
		},
	};
}
