import { codedError } from "../engine/errors.ts";
import { bind } from "../engine/go.ts";
import { nextTick } from "../engine/loop.ts";
import { type Binary, concat, toBytes } from "../util/bytes.ts";
import { digest, hashName, random, crypto as webcrypto } from "../web/crypto.ts";
import { type Buffer, wrap } from "./buffer.ts";

type Data = string | Binary;
type Callback<T> = (error: null, value: T) => void;

const equal = bind<(a: Uint8Array, b: Uint8Array) => boolean>("crypto.equal");
const expandKey =
	bind<(hash: string, key: Uint8Array, salt: Uint8Array, info: Uint8Array, length: number) => Uint8Array>(
		"crypto.hkdf",
	);
const stretchKey =
	bind<(hash: string, password: Uint8Array, salt: Uint8Array, rounds: number, length: number) => Uint8Array>(
		"crypto.pbkdf2",
	);

export const getHashes = bind<() => string[]>("crypto.hashes");
export const { subtle, getRandomValues, randomUUID } = webcrypto;
export { webcrypto };

let supported: string[] | undefined;

/** Keeps its input until the end, so that Go holds nothing for a hash that is dropped half-way. */
export class Hash {
	readonly #name: string;
	readonly #key: Uint8Array | undefined;
	#chunks: Uint8Array[] | undefined = [];

	constructor(algorithm: string, key?: Data) {
		this.#name = hashName(algorithm);
		this.#key = key === undefined ? undefined : toBytes(key).slice();
		supported ??= getHashes();
		if (!supported.includes(this.#name)) throw new Error(`Digest method not supported: ${algorithm}`);
	}

	update(data: Data, encoding?: string): this {
		this.#open().push(toBytes(data, encoding).slice());
		return this;
	}

	digest(encoding?: string): Buffer | string {
		const sum = wrap(digest(this.#name, concat(this.#open()), this.#key));
		this.#chunks = undefined;
		return encoding && encoding !== "buffer" ? sum.toString(encoding) : sum;
	}

	copy(): Hash {
		return new Hash(this.#name, this.#key).update(concat(this.#open()));
	}

	#open(): Uint8Array[] {
		if (!this.#chunks) throw codedError(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
		return this.#chunks;
	}
}

export const createHash = (algorithm: string) => new Hash(algorithm);
export const createHmac = (algorithm: string, key: Data) => new Hash(algorithm, key);
export const hash = (algorithm: string, data: Data, encoding = "hex") =>
	new Hash(algorithm).update(data).digest(encoding);

function deliver<T>(value: T, callback: Callback<T> | undefined): T | undefined {
	if (!callback) return value;
	nextTick(callback, null, value);
	return undefined;
}

export function randomBytes(size: number, callback?: Callback<Buffer>): Buffer | undefined {
	if (!(size >= 0 && size < 2 ** 31))
		throw codedError(RangeError, "ERR_OUT_OF_RANGE", `The size ${size} is out of range`);
	return deliver(wrap(random(size)), callback);
}

export function randomFillSync<T extends Binary>(target: T, offset = 0, size = target.byteLength - offset): T {
	getRandomValues(toBytes(target).subarray(offset, offset + size));
	return target;
}

export function randomInt(...args: (number | Callback<number>)[]): number | undefined {
	const bounds = args.filter((arg) => typeof arg === "number");
	const [min = 0, max = 0] = bounds.length === 1 ? [0, ...bounds] : bounds;
	if (!(max > min))
		throw codedError(RangeError, "ERR_OUT_OF_RANGE", `The maximum ${max} must be above the minimum ${min}`);
	// With 128 bits drawn for at most 48, the bias of the remainder is far too small to observe.
	const drawn = BigInt(`0x${wrap(random(16)).toString("hex")}`);
	return deliver(
		min + Number(drawn % BigInt(max - min)),
		args.find((arg) => typeof arg === "function"),
	);
}

export function timingSafeEqual(a: Binary, b: Binary): boolean {
	if (a.byteLength === b.byteLength) return equal(toBytes(a), toBytes(b));
	throw codedError(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
}

export function hkdfSync(algorithm: string, key: Data, salt: Data, info: Data, length: number): ArrayBufferLike {
	return expandKey(hashName(algorithm), toBytes(key), toBytes(salt), toBytes(info), length).buffer;
}

export function pbkdf2Sync(password: Data, salt: Data, rounds: number, length: number, algorithm: string): Buffer {
	return wrap(stretchKey(hashName(algorithm), toBytes(password), toBytes(salt), rounds, length));
}

/** Makes the form of a function that hands its result to a last argument. */
function withCallback<A extends unknown[], T>(compute: (...args: A) => T) {
	return (...args: unknown[]): void => void deliver(compute(...(args.slice(0, -1) as A)), args.at(-1) as Callback<T>);
}

export const hkdf = withCallback(hkdfSync);
export const pbkdf2 = withCallback(pbkdf2Sync);
export const randomFill = withCallback(randomFillSync);
