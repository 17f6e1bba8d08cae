import {
	createHash,
	createHmac,
	hkdfSync,
	pbkdf2Sync,
	randomBytes,
	randomInt,
	randomUUID,
	timingSafeEqual,
} from "node:crypto";
import { StringDecoder } from "node:string_decoder";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { failure, show } from "./show.ts";

const text = "aé你🙂";
for (const encoding of ["utf8", "utf16le", "latin1", "ascii", "base64", "base64url", "hex"] as const) {
	const decoder = new StringDecoder(encoding);
	const bytes = Buffer.from(text, encoding === "utf16le" ? encoding : "utf8");
	show(
		encoding,
		bytes.toString(encoding),
		[...bytes].map((byte) => decoder.write(Buffer.from([byte]))).join(""),
		decoder.end(),
	);
}
show(
	Buffer.from("a-_ b\nQ==", "base64"),
	Buffer.from("abzz", "hex"),
	Buffer.from("\ud800"),
	Buffer.from([0x61, 0xe4, 0xbd, 0x62, 0xff]).toString(),
);
const b = Buffer.from("hello world");
show(
	b.indexOf("o"),
	b.lastIndexOf("o"),
	b.indexOf(111, 5),
	b.includes(Buffer.from("wor")),
	b.toString("utf8", 6),
	Buffer.byteLength(text),
);
b.slice(0, 1)[0] = 72;
show(
	String(b),
	Buffer.isBuffer(b.subarray(1)),
	b instanceof Buffer,
	b instanceof Uint8Array,
	b.equals(Buffer.from(b)),
	b.compare(Buffer.from("I")),
);
const n = Buffer.alloc(16);
show(n.writeUInt16BE(258), n.writeInt32LE(-2, 2), n.writeDoubleBE(1.5, 6), n.writeIntBE(-3, 14, 2), n.toString("hex"));
show(
	n.readUint16LE(0),
	n.readInt32LE(2),
	n.readDoubleBE(6),
	n.readIntBE(14, 2),
	String(n.readBigUInt64BE()),
	failure(() => n.readUInt32BE(14)),
);
show(
	Buffer.alloc(5, "ab"),
	Buffer.concat([b, b], 3),
	Buffer.alloc(4).write("你好"),
	b.copy(n, 12),
	failure(() => Buffer.from(1 as any)),
);
show(
	btoa("é"),
	atob("6Q"),
	failure(() => btoa("你")),
	failure(() => atob("*")),
);

const decoder = new TextDecoder();
show(
	[...new TextEncoder().encode(`\ufeff${text}`)].map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true })),
);
show(
	failure(() => new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(0xff))),
	new TextDecoder("utf-16be").decode(Uint8Array.of(0, 65)),
);
show(new TextEncoder().encodeInto(text, new Uint8Array(5)), new TextDecoder().decode(new ArrayBuffer(0)));

for (const name of ["md5", "sha1", "SHA256", "sha384", "sha3-256"])
	show(createHash(name).update("a").update(b).digest("base64"));
show(
	createHmac("sha256", "").update(text).digest("hex"),
	Buffer.from(hkdfSync("sha256", "k", "s", "i", 8)),
	pbkdf2Sync("p", "s", 2, 8, "sha1"),
);
show(
	Buffer.from(await crypto.subtle.digest("SHA-384", b)).toString("hex", 0, 8),
	timingSafeEqual(b, b),
	failure(() => timingSafeEqual(b, n)),
);
show(
	randomBytes(9).length,
	randomInt(3, 4),
	/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(randomUUID()),
);

show(
	String(zlib.gunzipSync(await promisify(zlib.gzip)(text))),
	String(zlib.unzipSync(zlib.deflateSync(text))),
	failure(() => zlib.gunzipSync(b)),
);
show(
	String(Buffer.concat(await zlib.createGunzip().end(zlib.gzipSync(text)).toArray())),
	zlib.inflateRawSync(zlib.deflateRawSync("")).length,
);
