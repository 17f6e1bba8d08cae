import { type InspectOptions, inspect } from "./inspect.ts";

export function format(...args: unknown[]): string {
	return formatWithOptions({}, ...args);
}

export function formatWithOptions(options: InspectOptions, ...args: unknown[]): string {
	const [template] = args;
	if (typeof template === "string" && args.length > 1) {
		args[0] = template.replace(/%[sdifjoOc%]/g, (verb) => {
			if (verb === "%%") return "%";
			return args.length > 1 ? substitute(verb, args.splice(1, 1)[0], options) : verb;
		});
	}
	return args.map((arg) => (typeof arg === "string" ? arg : inspect(arg, options))).join(" ");
}

function substitute(verb: string, value: unknown, options: InspectOptions): string {
	const numeric = (convert: (text: string) => number) =>
		inspect(typeof value === "bigint" ? value : typeof value === "symbol" ? Number.NaN : convert(value as string));
	switch (verb) {
		case "%s":
			return describesItself(value) ? String(value) : inspect(value, { ...options, depth: 0 });
		case "%d":
			return numeric(Number);
		case "%i":
			return numeric(Number.parseInt);
		case "%f":
			return numeric(Number.parseFloat);
		case "%j":
			return JSON.stringify(value);
		case "%c":
			return "";
		default:
			return inspect(value, verb === "%o" ? { ...options, depth: 4 } : options);
	}
}

function describesItself(value: unknown): boolean {
	if (typeof value !== "object" || value === null) return typeof value !== "number" && typeof value !== "bigint";
	return typeof value.toString === "function" && !String(value.toString).includes("[native code]");
}
