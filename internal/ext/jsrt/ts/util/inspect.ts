// Shows values to people, in the layout that Node uses. It adds no colours.

import { stackOf } from "../engine/errors.ts";

export interface InspectOptions {
	depth?: number | null;
	breakLength?: number;
	maxArrayLength?: number | null;
	compact?: boolean | number;
	sorted?: boolean;
}

const custom = Symbol.for("nodejs.util.inspect.custom");

/** An object's text before its properties are added. */
interface Shape {
	prefix: string;
	brackets: "{}" | "[]";
	items: string[];
	/** Whether the prefix alone will do if there are no properties. */
	bare?: boolean;
}

export function inspect(value: unknown, options?: InspectOptions | boolean, depth?: number | null): string {
	return new Inspector(typeof options === "object" && options ? options : { depth }).show(value, 0);
}
inspect.custom = custom;
inspect.defaultOptions = {} as InspectOptions;

class Inspector {
	readonly #options: InspectOptions;
	readonly #depth: number;
	readonly #most: number;
	readonly #open: object[] = [];
	readonly #circular: object[] = [];
	#deepest = 0;

	constructor(options: InspectOptions) {
		this.#options = { ...inspect.defaultOptions, ...options };
		const { depth = 2, maxArrayLength = 100 } = this.#options;
		this.#depth = depth ?? Number.POSITIVE_INFINITY;
		this.#most = maxArrayLength ?? Number.POSITIVE_INFINITY;
	}

	show(value: unknown, level: number): string {
		if (typeof value === "string") return quote(value);
		if (typeof value === "bigint") return `${value}n`;
		if (Object(value) !== value) return Object.is(value, -0) ? "-0" : String(value);
		return this.#custom(value as object, level) ?? this.#object(value as object, level);
	}

	#custom(value: object, level: number): string | undefined {
		const method: unknown = Reflect.get(value, custom);
		if (typeof method !== "function") return undefined;
		const shown = method.call(value, this.#depth - level, { ...this.#options, stylize: String }, inspect);
		if (shown === value) return undefined;
		return typeof shown === "string" ? shown : this.show(shown, level);
	}

	#object(value: object, level: number): string {
		if (this.#open.includes(value)) {
			if (!this.#circular.includes(value)) this.#circular.push(value);
			return `[Circular *${this.#circular.indexOf(value) + 1}]`;
		}
		const keys = ownKeys(value);
		if (level > this.#depth && !isLeaf(value, keys))
			return `[${className(value)}]`.replace("[[", "[").replace("]]", "]");
		this.#open.push(value);
		if (!isLeaf(value, keys)) this.#deepest = level;
		const shape = this.#shape(value, level + 1);
		const properties = keys.map((key) => this.#property(value, key, level + 1));
		this.#open.pop();
		const text = this.#layout(
			shape,
			[...shape.items, ...(this.#options.sorted ? properties.sort() : properties)],
			level,
		);
		return this.#circular.includes(value) ? `<ref *${this.#circular.indexOf(value) + 1}> ${text}` : text;
	}

	#shape(value: object, level: number): Shape {
		const name = className(value);
		const leaf = leafText(value);
		if (leaf !== undefined) return { prefix: leaf, brackets: "{}", items: [], bare: true };
		if (isList(value)) {
			const prefix = name === "Array" ? "" : `${name}(${value.length})`;
			return { prefix, brackets: "[]", items: this.#list(value, value.length, (item) => this.show(item, level)) };
		}
		if (value instanceof Map || value instanceof Set) {
			const show = ([key, item]: [unknown, unknown]) =>
				value instanceof Set ? this.show(item, level) : `${this.show(key, level)} => ${this.show(item, level)}`;
			return { prefix: `${name}(${value.size})`, brackets: "{}", items: this.#list(value.entries(), value.size, show) };
		}
		const opaque = value instanceof WeakMap || value instanceof WeakSet;
		return { prefix: name === "Object" ? "" : name, brackets: "{}", items: opaque ? ["<items unknown>"] : [] };
	}

	#list<T>(items: Iterable<T>, size: number, show: (item: T) => string): string[] {
		const shown = Iterator.from(items).take(this.#most).map(show).toArray();
		const more = size - shown.length;
		return more > 0 ? [...shown, `... ${more} more item${more > 1 ? "s" : ""}`] : shown;
	}

	#property(owner: object, key: string | symbol, level: number): string {
		const { value, get, set, enumerable } = Object.getOwnPropertyDescriptor(owner, key) ?? {};
		const accessors = [get && "Getter", set && "Setter"].filter(Boolean).join("/");
		const name = typeof key === "symbol" || /^[A-Za-z_]\w*$/.test(key) ? String(key) : quote(key);
		return `${enumerable ? name : `[${name}]`}: ${accessors ? `[${accessors}]` : this.show(value, level)}`;
	}

	#layout({ prefix, brackets: [open, close], bare }: Shape, entries: string[], level: number): string {
		const start = prefix ? `${prefix} ${open}` : open;
		if (entries.length === 0) return bare ? prefix : `${start}${close}`;
		const { breakLength = 80, compact = 3 } = this.#options;
		const width = entries.join("").length + 2 * entries.length + start.length + 2 * level + 10;
		const flat = compact === true || this.#deepest - level < Number(compact);
		const line = `${start} ${entries.join(", ")} ${close}`;
		if (flat && width <= breakLength && !line.includes("\n")) return line;
		return `${start}\n${entries.join(",\n").replace(/^/gm, "  ")}\n${close}`;
	}
}

function isList(value: object): value is unknown[] {
	return Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView));
}

function isLeaf(value: object, keys: unknown[]): boolean {
	if (keys.length > 0) return false;
	return isList(value) ? value.length === 0 : !((value instanceof Map || value instanceof Set) && value.size > 0);
}

function ownKeys(value: object): (string | symbol)[] {
	const indexed = isList(value) || value instanceof String;
	const listed = (key: string | symbol) =>
		Object.prototype.propertyIsEnumerable.call(value, key)
			? !(indexed && typeof key === "string" && /^\d+$/.test(key)) && !(value instanceof Error && key === "name")
			: value instanceof Error && (key === "cause" || key === "errors");
	return ArrayBuffer.isView(value) ? [] : Reflect.ownKeys(value).filter(listed);
}

function className(value: object): string {
	const prototype = Object.getPrototypeOf(value);
	return prototype === null ? "[Object: null prototype]" : prototype.constructor?.name || "Object";
}

/** The text of an object that is shown by something other than its members. */
function leafText(value: object): string | undefined {
	if (value instanceof Error) return stackOf(value).includes("\n    at ") ? stackOf(value) : `[${stackOf(value)}]`;
	if (value instanceof Date) return Number.isNaN(value.getTime()) ? "Invalid Date" : value.toISOString();
	if (value instanceof RegExp) return String(value);
	if (value instanceof Number || value instanceof String || value instanceof Boolean) {
		return `[${className(value)}: ${inspect(value.valueOf())}]`;
	}
	if (typeof value !== "function") return undefined;
	if (!Function.prototype.toString.call(value).startsWith("class")) {
		return `[${className(value)}${value.name ? `: ${value.name}` : " (anonymous)"}]`;
	}
	const base = Object.getPrototypeOf(value).name;
	return `[class ${value.name || "(anonymous)"}${base ? ` extends ${base}` : ""}]`;
}

function quote(text: string): string {
	const mark = ["'", '"', "`"].find((candidate) => !text.includes(candidate)) ?? "'";
	const escapes: Record<string, string> = {
		"\n": "\\n",
		"\t": "\\t",
		"\r": "\\r",
		"\b": "\\b",
		"\f": "\\f",
		"\\": "\\\\",
	};
	const hex = (char: string) => `\\x${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
	const body = text.replace(/[\x00-\x1f\x7f-\x9f\\]/g, (char) => escapes[char] ?? hex(char));
	return `${mark}${body.replaceAll(mark, `\\${mark}`)}${mark}`;
}
