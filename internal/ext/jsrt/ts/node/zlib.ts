import { bind } from "../engine/go.ts";
import { nextTick } from "../engine/loop.ts";
import { Transform } from "../stream/duplex.ts";
import { type Binary, concat, toBytes } from "../util/bytes.ts";
import { type Buffer, wrap } from "./buffer.ts";

type Options = { level?: number };
type Codec = (data: string | Binary, options?: Options) => Buffer;
type Callback = (error: Error | null, result?: Buffer) => void;

const compress = bind<(format: string, data: Uint8Array, level: number) => Uint8Array>("zlib.compress");
const decompress = bind<(format: string, data: Uint8Array) => Uint8Array | undefined>("zlib.decompress");
const checksum = bind<(data: Uint8Array, sum: number) => number>("zlib.crc32");

function packer(format: string): Codec {
	return (data, options) => wrap(compress(format, toBytes(data), options?.level ?? -1));
}

function unpacker(format?: string): Codec {
	return (data) => {
		const bytes = toBytes(data);
		try {
			return wrap(decompress(format ?? (bytes[0] === 0x1f ? "gzip" : "zlib"), bytes) ?? new Uint8Array());
		} catch (error) {
			throw Object.assign(error as Error, { code: "Z_DATA_ERROR" });
		}
	};
}

function settle(done: Callback, produce: () => Buffer): void {
	try {
		nextTick(done, null, produce());
	} catch (error) {
		nextTick(done, error as Error);
	}
}

/** The three forms of a codec. The stream puts out nothing until its input has ended. */
function forms([name, codec]: [string, Codec]): [string, unknown][] {
	const withCallback = (data: string | Binary, options: Options | Callback, done?: Callback) =>
		settle(done ?? (options as Callback), () => codec(data, done && (options as Options)));
	const stream = (options?: Options) => {
		const chunks: Uint8Array[] = [];
		return Object.assign(new Transform(), {
			_transform: (chunk: Uint8Array, _: string, done: Callback) => [chunks.push(chunk), done(null)],
			_flush: (done: Callback) => settle(done, () => codec(concat(chunks), options)),
		});
	};
	return [
		[name, withCallback],
		[`${name}Sync`, codec],
		[`create${name.replace(/./, (first) => first.toUpperCase())}`, stream],
	];
}

const codecs = {
	gzip: packer("gzip"),
	deflate: packer("zlib"),
	deflateRaw: packer("raw"),
	gunzip: unpacker("gzip"),
	inflate: unpacker("zlib"),
	inflateRaw: unpacker("raw"),
	unzip: unpacker(),
};

export default {
	...Object.fromEntries(Object.entries(codecs).flatMap(forms)),
	crc32: (data: string | Binary, sum = 0) => checksum(toBytes(data), sum),
	constants: { Z_NO_COMPRESSION: 0, Z_BEST_SPEED: 1, Z_BEST_COMPRESSION: 9, Z_DEFAULT_COMPRESSION: -1 },
};
