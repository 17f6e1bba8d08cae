import { missing } from "../engine/builtins.ts";
import { bind } from "../engine/go.ts";
import { type Binary, decode, toBytes } from "../util/bytes.ts";

export const random = bind<(size: number) => Uint8Array>("crypto.random");
export const digest = bind<(hash: string, data: Uint8Array, key?: Uint8Array) => Uint8Array>("crypto.digest");

/** Turns "SHA-256" and "RSA-SHA256" into Go's "sha256". */
export function hashName(algorithm: string): string {
	return algorithm.toLowerCase().replace(/^(?:rsa-)?sha-?(?!3-)/, "sha");
}

const subtle = {
	async digest(algorithm: string | { name: string }, data: Binary) {
		return digest(hashName(typeof algorithm === "string" ? algorithm : algorithm.name), toBytes(data)).buffer;
	},
};

const lacking = "encrypt decrypt sign verify generateKey deriveKey deriveBits importKey exportKey wrapKey unwrapKey";
for (const name of lacking.split(" ")) Reflect.set(subtle, name, missing(`crypto.subtle.${name}`));

export const crypto = {
	subtle,
	getRandomValues<T extends Binary>(target: T): T {
		toBytes(target).set(random(target.byteLength));
		return target;
	},
	randomUUID(): string {
		const bytes = random(16).map((byte, i) => (i === 6 ? (byte & 0x0f) | 0x40 : i === 8 ? (byte & 0x3f) | 0x80 : byte));
		return decode(bytes, "hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
	},
};
