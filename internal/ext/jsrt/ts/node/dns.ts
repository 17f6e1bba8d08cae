import { builtin } from "../engine/builtins.ts";
import { nextTick } from "../engine/loop.ts";
import { type LookupOptions, lookup as lookupPromised } from "./dns_promises.ts";

type Callback = (error: unknown, ...found: unknown[]) => void;

export const promises = builtin("dns/promises");

export function lookup(hostname: string, ...rest: [Callback] | [LookupOptions, Callback]): void {
	const [options, done] = rest.length === 1 ? [{}, rest[0]] : rest;
	lookupPromised(hostname, options).then(
		(found) => nextTick(done, null, ...(Array.isArray(found) ? [found] : [found.address, found.family])),
		(error) => nextTick(done, error),
	);
}
Object.defineProperty(lookup, Symbol.for("nodejs.util.promisify.custom"), { value: lookupPromised });
