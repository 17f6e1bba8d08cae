import { bindAsync } from "../engine/go.ts";
import { explain, isIP } from "./net.ts";

export type LookupOptions = number | { family?: number | string; all?: boolean };
export type Found = { address: string; family: number };

const lookupHost = bindAsync<(host: string) => Promise<string[]>>("net.lookup");

export async function lookup(hostname: string, given: LookupOptions = {}): Promise<Found | Found[]> {
	const { family = 0, all = false } = typeof given === "number" ? { family: given } : given;
	const wanted = Number(String(family).at(-1));
	const addresses = await lookupHost(hostname).catch(() => []);
	const found = addresses
		.map((address) => ({ address, family: isIP(address) }))
		.filter((each) => !wanted || each.family === wanted);
	if (!found[0]) throw explain(Object.assign(new Error(), { code: "ENOTFOUND", hostname }), "getaddrinfo", hostname);
	return all ? found : found[0];
}
