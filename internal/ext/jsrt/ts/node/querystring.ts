import { percentDecode } from "../web/url.ts";

type Query = Record<string, string | string[]>;

export function parse(text: string, separator?: string | null, equals?: string | null): Query {
	const query: Query = Object.create(null);
	for (const pair of text.split(separator || "&").filter(Boolean)) {
		const [name = "", ...rest] = pair.split(equals || "=");
		const [key = "", value = ""] = [name, rest.join(equals || "=")].map((part) =>
			percentDecode(part.replaceAll("+", " ")),
		);
		query[key] = key in query ? [query[key] ?? [], value].flat() : value;
	}
	return query;
}

export function stringify(query: Record<string, unknown>, separator?: string | null, equals?: string | null): string {
	const text = (value: unknown) => (Object(value) === value ? "" : encodeURIComponent(String(value ?? "")));
	return Object.entries(query ?? {})
		.flatMap(([key, values]) => [values].flat().map((value) => text(key) + (equals || "=") + text(value)))
		.join(separator || "&");
}

export default {
	parse,
	stringify,
	decode: parse,
	encode: stringify,
	escape: encodeURIComponent,
	unescape: percentDecode,
};
